/* Any bytes give either an error with a place, or numbers that survive being written and read. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layoutbench.h"

static bool survives_writing(const lb_input *input, lb_allocator *memory) {
    enum { LINE = 12 };
    char *text = malloc(input->count * LINE);
    size_t length = 0;
    for (size_t i = 0; i < input->count; i++)
        length += (size_t)snprintf(text + length, LINE, "%u,", (unsigned)input->numbers[i]);

    lb_input again;
    lb_message message;
    bool same = lb_parse(LB_DAY15, text, length, memory, &again, &message) == LB_OK &&
                again.count == input->count &&
                memcmp(again.numbers, input->numbers, input->held_bytes) == 0;
    lb_input_release(&again, memory);
    free(text);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input input;
    lb_message message;
    if (lb_parse(LB_DAY15, (const char *)data, size, &heap.allocator, &input, &message) == LB_OK) {
        if (input.count == 0 || !survives_writing(&input, &heap.allocator)) abort();
        lb_input_release(&input, &heap.allocator);
    } else if (message.line == 0 || message.column == 0 || message.text[0] == '\0') {
        abort();
    }
    if (heap.held != 0) abort();
    return 0;
}
