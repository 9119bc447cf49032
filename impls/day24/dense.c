/* A bounded grid with a byte for each tile.
 *
 * A neighbour is a fixed offset away, so nothing is looked up and the compiler vectorises the loop
 * over a row. It uses AVX2 if the CPU has it, and then one operation serves 32 tiles. The work
 * follows the window around the black tiles, however few are in it; window/window.h keeps that.
 */
#include <stdint.h>

typedef uint8_t cell; /* 1 is black */
enum { TILES_A_CELL = 1 };

#include "day24/window/rows.h"
#include "day24/window/window.h"

/* The rule: a tile is black tomorrow if it has two black neighbours. If it is black today, it may
 * also be one short of that. */
LB_INLINE cell next_colour(cell black, uint8_t neighbours) {
    uint8_t short_by = 2 - neighbours; /* with more than two, this wraps round to over 250 */
    return short_by <= black;
}

LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count) {
    const cell *north = here - stride;
    const cell *south = here + stride;
    for (int64_t q = 0; q < count; q++) {
        uint8_t neighbours =
            north[q] + north[q + 1] + here[q - 1] + here[q + 1] + south[q - 1] + south[q];
        next[q] = next_colour(here[q], neighbours);
    }
}

LB_BACKEND = {
    .name = "dense",
    .summary = "a bounded grid, a byte a tile, vectorised by the compiler, with AVX2 if present",
    GRID_OPERATIONS,
    .builds_on = "hash",
    .change = "gives every tile a byte in a grid, so a neighbour is a fixed offset away",
    .colour = 0xffa90e,
};
