/* Makes a bitset back end from the floor and this file's copy of the loops. Define VECTOR_BYTES
 * first, as loops.h says, and put BITSET_OPERATIONS in the descriptor. */
#pragma once

#include "day24/strips/floor.h"
#include "day24/strips/loops.h"

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    return lb_strips_create(&this_kernel, input, options, memory, state);
}

#define BITSET_OPERATIONS                                                                          \
    .size = sizeof(lb_backend), .puzzle = LB_DAY24, .estimate = lb_strips_estimate,                \
    .create = create, .advance = lb_strips_advance, .result = lb_strips_result,                    \
    .list_tiles = lb_strips_list_tiles, .destroy = lb_strips_destroy,                              \
    .threads_used = lb_strips_threads_used, .family = "bitset", .traits = LB_BOUNDED
