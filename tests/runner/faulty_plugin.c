/* A Day 15 back end called NAME, with the one planted fault that FAULT names. */
#include "layoutbench.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FAULT
#define FAULT NONE
#define NAME "sound"
#endif

enum {
    NONE,
    WRONG,
    WRONG_LATER,
    CRASH,
    HANG,
    LEAK,
    GREEDY,
    REMEMBERS,
    MALLOC,
    STATIC,
    CONSTANT,
    HELPED
};

/* For HELPED, in a library of the plug-in's own. */
__attribute__((weak)) int planted_error(void);

typedef struct {
    const lb_input *in;
    lb_allocator *memory;
    size_t bytes;
    uint32_t turn, said, *on, room[];
} game;

static int solves;
static lb_answer remembered;
static uint32_t static_table[1 << 20];

static size_t table_bytes(const lb_options *options) {
    return 4 * (options->last + 1000);
}

static uint64_t estimate(const lb_input *in, const lb_options *options) {
    (void)in;
    if (FAULT == MALLOC || FAULT == STATIC) return sizeof(game);
    return FAULT == GREEDY ? UINT64_MAX / 2 : sizeof(game) + table_bytes(options);
}

static lb_status create(const lb_input *in, const lb_options *options, lb_allocator *memory,
                        void **state) {
    game *g = *state = memory->allocate(memory, estimate(in, options));
    if (!g) return LB_NO_MEMORY;
    g->in = in;
    g->memory = memory;
    g->bytes = estimate(in, options);
    g->on = FAULT == MALLOC ? calloc(1, table_bytes(options)) : g->room;
    if (FAULT == STATIC) g->on = memset(static_table, 0, sizeof static_table);
    solves++;
    return LB_OK;
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    game *g = state;
    if (FAULT == CRASH) abort();
    if (FAULT == HANG) pause();
    if (FAULT == REMEMBERS && remembered.at == g->turn + steps) {
        g->turn = (uint32_t)remembered.at;
        g->said = (uint32_t)remembered.value;
        return LB_OK;
    }
    for (; steps > 0; steps--, g->turn++) {
        uint32_t before = g->on[g->said];
        g->on[g->said] = g->turn;
        g->said = g->turn < g->in->count ? g->in->numbers[g->turn] : before ? g->turn - before : 0;
        if (spoken) *spoken++ = g->said;
    }
    remembered = (lb_answer){g->turn, g->said};
    return LB_OK;
}

static lb_answer result(const void *state) {
    const game *g = state;
    if (FAULT == CONSTANT) return (lb_answer){g->turn, 942};
    if (FAULT == HELPED) return (lb_answer){g->turn, g->said + planted_error()};
    return (lb_answer){g->turn,
                       g->said + (FAULT == WRONG || (FAULT == WRONG_LATER && solves == 3))};
}

static void destroy(void *state) {
    game *g = state;
    if (FAULT == MALLOC) free(g->on);
    if (FAULT != LEAK) g->memory->release(g->memory, g, g->bytes);
}

LB_BACKEND = {.size = sizeof(lb_backend),
              .name = NAME,
              .summary = "a test",
              .puzzle = LB_DAY15,
              .estimate = estimate,
              .create = create,
              .advance = advance,
              .result = result,
              .destroy = destroy};
