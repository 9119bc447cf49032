/* The layout of the tuned bitsets. They build on bitset-planes.c, so read that file first.
 *
 * It deals rows to planes, and a vector runs along a row. Here the two are swapped, and the floor
 * is cut into narrow strips, so that each strip can skip the white rows at its own two ends.
 *
 * A strip is 128 columns wide. Each of its rows is dealt, like cards, into eight 16-bit words:
 * column q goes to bit q / 8 of word q % 8. Word p of every row belongs to plane p, an array that
 * runs down the strip from north to south.
 *
 *                 plane 0          plane 1         ...   plane 7
 *     row 0       q = 0 8 .. 120   q = 1 9 .. 121        q = 7 15 .. 127
 *     row 1       q = 0 8 .. 120   q = 1 9 .. 121        q = 7 15 .. 127
 *
 * So east and west are in the next and the previous plane, and the rows north and south are one
 * word back and on: nw and se in the same plane, ne in the next and sw in the previous. Only the
 * neighbours west of plane 0 and east of plane 7 need a shift. A vector loaded from a plane holds
 * several rows, with 16 tiles of each, so the code is the same for any width.
 *
 * In memory the planes follow each other, strip after strip, with a white plane at either end:
 *
 *     | white | strip 0: plane 0 | ... | plane 7 | strip 1: plane 0 | ... | plane 7 | white |
 *
 * Each file of this folder uses only those above it:
 *
 *     layout.h     the data
 *     kernel.h     the three inner loops that an instruction set supplies; loops.h has their code
 *     sweep.h      plays a pass of several days, in an order that stays in cache, on ../threads/
 *     floor.h      plans each pass, and grows the grid
 *     backend.h    joins the loops and the floor in a descriptor
 */
#pragma once

#include "day24/support/hex.h"

typedef uint16_t word;

enum { PLANES = 8, WORD_BITS = 16, STRIP_WIDTH = PLANES * WORD_BITS, WIDEST_VECTOR_ROWS = 32 };

/* Rows or strips, from `begin` up to but not including `end`. */
typedef struct range {
    int32_t begin, end;
} range;

/* What lets a strip skip its white rows. */
typedef struct strip {
    range used; /* whole vectors of rows, outside which both buffers are white */
    range seed; /* rows from which black can spread in this strip during the coming pass */
} strip;

/* Double buffering: a day is read from one buffer and written to the other. Until then, `tomorrow`
 * still holds yesterday. */
typedef struct strip_grid {
    lb_box box; /* the tiles that have a bit; its height is the number of words in a plane */
    word *today, *tomorrow;
    strip *strips;
    range live; /* the strips that may hold a black tile */
} strip_grid;

/* Where plane 0 of a strip starts in a buffer. */
static inline ptrdiff_t strip_start(lb_box box, int64_t index) {
    return (1 + index * PLANES) * box.height;
}

static inline bool is_empty(range span) {
    return span.begin >= span.end;
}

/* The smallest range that holds both. */
static inline range join(range a, range b) {
    if (is_empty(a)) return b;
    if (is_empty(b)) return a;
    return (range){LB_MIN(a.begin, b.begin), LB_MAX(a.end, b.end)};
}

/* Black spreads by at most a row a day. These are the rows that it can reach from `seed` within
 * `days`, rounded outward to whole vectors. With no days, this only rounds. */
static inline range reach(range seed, int32_t days, int32_t vector_rows) {
    if (is_empty(seed)) return (range){0, 0};
    return (range){
        .begin = (int32_t)lb_round_down(seed.begin - days, vector_rows),
        .end = (int32_t)lb_round_up(seed.end + days, vector_rows),
    };
}
