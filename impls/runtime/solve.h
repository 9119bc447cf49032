/* The one solve loop, for callers that need more of a solve than its answers. */
#pragma once

#include "layoutbench.h"

/* Any field may be left zero. To give the hooks data, make this the first member of a struct. */
typedef struct lb_observer lb_observer;
struct lb_observer {
    uint64_t piece;   /* the most turns or days to play at once; a hook may change it */
    uint32_t *spoken; /* on Day 15, receives the numbers of the latest piece */

    /* Sees the new state, with `steps` 0, and then the state after each piece that is not empty.
     * Any status but LB_OK ends the solve. */
    lb_status (*on_progress)(lb_observer *self, const void *state, uint64_t steps);

    /* Sees the state before it is destroyed, however the solve went. */
    void (*on_end)(lb_observer *self, const void *state, lb_status status);
};

/* lb_solve, except that it trusts its arguments. */
lb_status lb_solve_observed(const lb_backend *backend, const lb_input *input,
                            const lb_options *options, lb_allocator *memory, lb_answer *answers,
                            size_t count, lb_observer *observer);
