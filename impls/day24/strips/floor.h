/* The operations of lb_backend, for a floor that is kept in strips and played by any kernel. */
#pragma once

#include "day24/strips/kernel.h"

uint64_t lb_strips_estimate(const lb_input *input, const lb_options *options);
/* `loops` must outlive the state. */
lb_status lb_strips_create(const kernel *loops, const lb_input *input, const lb_options *options,
                           lb_allocator *memory, void **state);
lb_status lb_strips_advance(void *state, uint64_t steps, uint32_t *spoken);
lb_answer lb_strips_result(const void *state);
void lb_strips_list_tiles(const void *state, lb_tile *tiles);
void lb_strips_destroy(void *state);
uint32_t lb_strips_threads_used(const void *state);
