/* The bits of `bitrows`, put in another order so that few neighbours need a shift: bit planes.
 *
 * Neighbours that share a word must be shifted into line. So here no two tiles of a cell are
 * neighbours. A band of 64 rows is dealt out, like cards, to 8 planes, each a line of bytes with
 * one byte for each column. Row r goes to plane r % 8, at bit r / 8.
 *
 *     plane 0    rows 0  8 16 .. 56
 *     plane 1    rows 1  9 17 .. 57
 *       ...
 *     plane 7    rows 7 15 23 .. 63
 *
 * Every neighbour is now the same bit of a byte nearby, so the loop is that of `dense`, with 8
 * tiles in each byte. Only the rows north of plane 0 and south of plane 7 need a shift.
 * window/planes.h finds each tile's cell and bit.
 */
#include "day24/window/planes.h"

typedef cell bits;

#include "day24/bitslice/rule.h"
#include "day24/window/window.h"

/* Tells the compiler that the planes don't overlap, so that it may vectorise the loop. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* it won't under a sanitizer */
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* North of rows 0 8 .. 56 are rows -1 7 .. 55: the last plane moved up by a bit, and the top bit of
 * the band before. */
LB_INLINE bits north_of(const cell *at, int64_t stride, int plane) {
    if (plane > 0) return at[-stride];
    return (bits)(at[(PLANES - 1) * stride] << 1 | at[-stride] >> 7);
}

LB_INLINE bits south_of(const cell *at, int64_t stride, int plane) {
    if (plane < PLANES - 1) return at[stride];
    return (bits)(at[-plane * stride] >> 1 | at[stride] << 7);
}

/* Works on a whole band, down each column, so what one plane loads serves the next two as well.
 * Unrolling makes `plane` a constant, which removes the tests above. */
LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count) {
    INDEPENDENT
    for (int64_t q = 0; q < count; q++) {
#pragma GCC unroll 8
        for (int plane = 0; plane < PLANES; plane++) {
            const cell *at = here + plane * stride + q;
            bits north_west = north_of(at, stride, plane);
            bits south_east = south_of(at, stride, plane);
            bits north_east = north_of(at + 1, stride, plane);
            bits south_west = south_of(at - 1, stride, plane);
            side western = side_of(north_west, south_west, at[-1]);
            side eastern = side_of(north_east, south_east, at[0]);
            next[plane * stride + q] = next_colour(western, eastern, at[1]);
        }
    }
}

LB_BACKEND = {
    .name = "bitset-planes",
    .summary = "a bounded grid, a bit a tile, in bit planes, with AVX2 if present",
    GRID_OPERATIONS,
    .builds_on = "bitrows",
    .change = "deals the rows out to bit planes, so that few neighbours need a shift",
    .family = "bitset",
    .colour = 0x1a8a5a,
};
