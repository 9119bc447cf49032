/* Plays a pass: several days in one trip over the grid. */
#pragma once

#include "day24/strips/kernel.h"
#include "day24/threads/team.h"

typedef struct pass {
    int32_t days;
    range strips, rows; /* the span of all seeds */
    int64_t daily_work; /* the rows that its last day works out, summed over the strips */
} pass;

/* Works out every row that the live strips' seeds can reach, on up to `thread_limit` threads, or
 * with 0 on every core. The days alternate between the buffers, so after an odd number of them the
 * latest is in `tomorrow`. */
void lb_strips_sweep(const strip_grid *grid, const kernel *loops, const pass *plan, team *pool,
                     uint32_t thread_limit);
