/* The grid of `dense`, with a bit for each tile: 64 tiles of a row to a word.
 *
 * A bit has no room for a sum, so the neighbours are shifted into line with the tiles and counted
 * by logic (bit slicing; see bitslice/rule.h). The compiler vectorises the loop over a row. It uses
 * AVX2 if the CPU has it, and then one operation serves 256 tiles.
 */
#include <stdint.h>

typedef uint64_t cell; /* bit q % 64 is set if the tile is black */
typedef cell bits;
enum { TILES_A_CELL = 64 };

#include "day24/bitslice/rule.h"
#include "day24/window/window.h"

/* Each tile's western neighbour, shifted to the tile's own bit. One is from the word before. */
LB_INLINE bits from_west(bits word, bits western_word) {
    return word << 1 | western_word >> 63;
}

LB_INLINE bits from_east(bits word, bits eastern_word) {
    return word >> 1 | eastern_word << 63;
}

LB_INLINE cell column_bits(int64_t q) {
    return (cell)1 << (q & (TILES_A_CELL - 1));
}

LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count) {
    const cell *north = here - stride, *south = here + stride;
    for (int64_t i = 0; i < count; i++) {
        bits north_west = north[i], north_east = from_east(north[i], north[i + 1]);
        bits west = from_west(here[i], here[i - 1]), east = from_east(here[i], here[i + 1]);
        bits south_west = from_west(south[i], south[i - 1]), south_east = south[i];
        next[i] = next_colour(side_of(north_west, south_west, west),
                              side_of(north_east, south_east, here[i]), east);
    }
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    grid_floor *self = grid_create(input, options, memory);
    if (!self) return LB_NO_MEMORY;
    for (size_t i = 0; i < input->count; i++) {
        lb_tile tile = input->flips[i];
        self->today[offset(self->grid, tile.q, tile.r)] ^= column_bits(tile.q);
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
        for (int64_t i = 0; i < cells_across(window); i++)
            count += (uint64_t)__builtin_popcountll(row[i]);
    }
    return (lb_answer){self->day, count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const grid_floor *self = state;
    lb_box window = whole_cells(self->window);
    for (int64_t r = window.r; r < window.r + window.height; r++) {
        for (int64_t q = window.q; q < window.q + window.width; q += TILES_A_CELL) {
            for (cell left = self->today[offset(self->grid, q, r)]; left; left &= left - 1)
                *tiles++ = (lb_tile){(int32_t)q + __builtin_ctzll(left), (int32_t)r};
        }
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "bitrows",
    .summary = "a bounded grid, a bit a tile, vectorised by the compiler, with AVX2 if present",
    .puzzle = LB_DAY24,
    .estimate = grid_estimate,
    .create = create,
    .advance = grid_advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = grid_destroy,
    .builds_on = "dense",
    .change = "gives every tile a bit in place of a byte, and counts neighbours with logic",
    .family = "bitset",
    .traits = LB_BOUNDED,
    .colour = 0xe76300,
};
