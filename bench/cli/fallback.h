/* The back ends that `auto` turns to, one by one, when its choice runs out of memory. */
#pragma once

#include "cli.h"

typedef struct fallbacks {
    const lb_input *input;
    const lb_options *options;
    uint64_t budget;
    const lb_backend *tried[MAX_NAMES]; /* begins with the one that failed */
    size_t tried_count;
    bool held_back; /* one was given less than the whole budget, or a plug-in was not asked */
} fallbacks;

fallbacks fallbacks_after(const lb_backend *failed, const lb_input *input,
                          const lb_options *options, uint64_t budget);

/* Gives the next one and sets the heap's budget for it, or gives NULL and restores the budget. */
const lb_backend *next_fallback(fallbacks *self, lb_heap *heap);
