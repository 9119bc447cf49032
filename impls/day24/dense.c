/* A bounded grid with a byte for each tile.
 *
 * A neighbour is a fixed offset away, so nothing is looked up and the compiler vectorises the loop
 * over a row. It uses AVX2 if the CPU has it, and then one operation serves 32 tiles. The work
 * follows the window around the black tiles, however few are in it; window/window.h keeps that.
 */
#include <stdint.h>

typedef uint8_t cell; /* 1 is black */
enum { TILES_A_CELL = 1 };

#include "day24/window/window.h"

LB_INLINE cell column_bits(int64_t q) {
    (void)q;
    return UINT8_MAX;
}

LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count) {
    const cell *north = here - stride, *south = here + stride;
    for (int64_t q = 0; q < count; q++) {
        uint8_t neighbours =
            north[q] + north[q + 1] + here[q - 1] + here[q + 1] + south[q - 1] + south[q];
        /* With the tile itself that is 2 for a white tile, and 2 or 3 for a black one. */
        next[q] = (uint8_t)((neighbours + here[q]) & ~here[q]) == 2;
    }
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    grid_floor *self = grid_create(input, options, memory);
    if (!self) return LB_NO_MEMORY;
    for (size_t i = 0; i < input->count; i++) {
        lb_tile tile = input->flips[i];
        self->today[offset(self->grid, tile.q, tile.r)] ^= 1;
    }
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const grid_floor *self = state;
    lb_box window = self->window;
    uint64_t count = 0;
    for (int64_t r = window.r; self->today && r < window.r + window.height; r++) {
        const cell *row = self->today + offset(self->grid, window.q, r);
        uint32_t in_row = 0;
        for (int64_t q = 0; q < window.width; q++) in_row += row[q];
        count += in_row;
    }
    return (lb_answer){self->day, count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const grid_floor *self = state;
    lb_box window = self->window;
    for (int64_t r = window.r; r < window.r + window.height; r++) {
        for (int64_t q = window.q; q < window.q + window.width; q++) {
            if (self->today[offset(self->grid, q, r)]) *tiles++ = (lb_tile){(int32_t)q, (int32_t)r};
        }
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "dense",
    .summary = "a bounded grid, a byte a tile, vectorised by the compiler, with AVX2 if present",
    .puzzle = LB_DAY24,
    .estimate = grid_estimate,
    .create = create,
    .advance = grid_advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = grid_destroy,
    .builds_on = "hash",
    .change = "gives every tile a byte in a grid, so a neighbour is a fixed offset away",
    .traits = LB_BOUNDED,
    .colour = 0xffa90e,
};
