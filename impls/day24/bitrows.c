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
#include "day24/window/rows.h"
#include "day24/window/window.h"

/* Each tile's western neighbour, shifted to the tile's own bit. One is from the word before. */
LB_INLINE bits from_west(bits word, bits western_word) {
    return word << 1 | western_word >> 63;
}

LB_INLINE bits from_east(bits word, bits eastern_word) {
    return word >> 1 | eastern_word << 63;
}

LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count) {
    const cell *north = here - stride;
    const cell *south = here + stride;
    for (int64_t i = 0; i < count; i++) {
        bits north_west = north[i];
        bits north_east = from_east(north[i], north[i + 1]);
        bits west = from_west(here[i], here[i - 1]);
        bits east = from_east(here[i], here[i + 1]);
        bits south_west = from_west(south[i], south[i - 1]);
        bits south_east = south[i];

        side western = side_of(north_west, south_west, west);
        side eastern = side_of(north_east, south_east, here[i]);
        next[i] = next_colour(western, eastern, east);
    }
}

LB_BACKEND = {
    .name = "bitrows",
    .summary = "a bounded grid, a bit a tile, vectorised by the compiler, with AVX2 if present",
    GRID_OPERATIONS,
    .builds_on = "dense",
    .change = "gives every tile a bit in place of a byte, and counts neighbours with logic",
    .family = "bitset",
    .colour = 0xe76300,
};
