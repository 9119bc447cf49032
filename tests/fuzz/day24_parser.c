/* The fast reader against the general one, and the simulator's steps against both. */
#include <stdlib.h>

#include "../portable/same_parse.h"
#include "day24/problem/parts.h"

static void read_steps(const lb_problem *problem, lb_scanner *text, lb_allocator *memory,
                       void *steps) {
    (void)problem, (void)memory;
    day24_read_steps(text, NULL, steps);
}

static bool steps_lead_to_flips(const char *text, size_t length) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input input;
    lb_message message;
    if (lb_parse(LB_DAY24, text, length, &heap.allocator, &input, &message) != LB_OK) return true;

    char *steps = calloc(length + 2, 1);
    bool same = lb_with_text(lb_problem_of(LB_DAY24), text, length, &heap.allocator, &message,
                             read_steps, steps) == LB_OK;
    const char *step = steps;
    for (size_t i = 0; same && i < input.count; i++, step++) {
        lb_tile end = {0, 0};
        for (; *step != '.'; step++) end = lb_neighbour(end, *step - '0');
        same = end.q == input.flips[i].q && end.r == input.flips[i].r;
    }
    same = same && *step == '\0';
    free(steps);
    lb_input_release(&input, &heap.allocator);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!readers_agree((const char *)data, size)) abort();
    if (!steps_lead_to_flips((const char *)data, size)) abort();

    /* Raw bytes are seldom clean enough for the fast reader, so also read them as steps. */
    static const char *const pieces[] = {"e", "se", "sw", "w", "nw", "ne", "\n"};
    char *text = malloc(2 * size + 1);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        const char *piece = data[i] == UINT8_MAX ? "n" : pieces[data[i] % 7];
        while (*piece) text[length++] = *piece++;
    }
    if (!readers_agree(text, length)) abort();
    free(text);
    return 0;
}
