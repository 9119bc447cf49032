/* A cost model: what a floor would cost in each kind of layout. */
#pragma once

#include "day24/support/hex.h"

/* These are played by `hash`, by `tiled` and by the widest bitset. */
typedef enum layout { LIST, BLOCKS, GRID, LAYOUTS } layout;

/* Both are in nanoseconds. */
typedef struct cost {
    double set_up; /* to move the floor into the layout */
    double daily;  /* to play a day there */
} cost;

/* Fills in a cost for each layout, for a floor whose clusters each grow `spread` tiles wide.
 * Gives false if memory ran out. */
bool lb_floor_costs(const lb_input *floor, int64_t spread, uint32_t threads, lb_allocator *memory,
                    cost costs[LAYOUTS]);
