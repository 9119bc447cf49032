/* The code of a kernel, written once and compiled for each instruction set. Define VECTOR_BYTES
 * first, or leave it undefined to use a plain 64-bit integer as a vector of four words. */
#pragma once

#include <string.h>

#include "day24/strips/kernel.h"

/* BLEND takes each word's bits under `mask` from `inside`, and the others from `outside`. Both have
 * just been shifted. A true vector shifts zeros into each word, so there an OR is enough. A plain
 * integer shifts in bits of the word beside it, which have to be masked off. */
#ifdef VECTOR_BYTES
typedef word bits __attribute__((vector_size(VECTOR_BYTES)));
#define IN_EACH_WORD(value) ((bits){0} + (word)(value))
#define BLEND(mask, inside, outside) ((inside) | (outside))
#else
typedef uint64_t bits;
#define IN_EACH_WORD(value) (UINT64_C(0x0001000100010001) * (word)(value))
#define BLEND(mask, inside, outside)                                                               \
    (((inside)&IN_EACH_WORD(mask)) | ((outside) & ~IN_EACH_WORD(mask)))
#endif

#include "day24/bitslice/rule.h"

enum { VECTOR_ROWS = sizeof(bits) / sizeof(word), LOWEST_BIT = 1, HIGHEST_BIT = 0x8000 };

LB_INLINE bits load(const word *words) {
    bits loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

/* Loads a vector of rows from a plane, which may also be -1 or PLANES: the tiles west of plane 0,
 * or east of the last plane.
 *
 * West of columns 0 8 .. 120 lie columns -1 7 .. 119. That is this strip's last plane moved up by a
 * bit, with column -1 from the top bit of the previous strip's last plane, which in memory is plane
 * -1. The east is its mirror image. */
LB_INLINE bits tiles(const word *row, ptrdiff_t plane_size, int plane) {
    bits direct = load(row + plane * plane_size);
    if (plane == -1)
        return BLEND(LOWEST_BIT, direct >> (WORD_BITS - 1),
                     load(row + (PLANES - 1) * plane_size) << 1);
    if (plane == PLANES) return BLEND(HIGHEST_BIT, direct << (WORD_BITS - 1), load(row) >> 1);
    return direct;
}

/* Crosses the planes from west to east, a vector of rows at a time, so that what one plane loaded
 * stays in registers for the next. Unrolling makes `plane` a constant, which removes the tests in
 * `tiles`. */
static void step(const word *before, word *after, ptrdiff_t plane_size, int32_t rows) {
    for (ptrdiff_t i = 0; i < rows; i += VECTOR_ROWS) {
        const word *row = before + i, *north = row - 1, *south = row + 1;
        bits west = tiles(row, plane_size, -1), here = tiles(row, plane_size, 0);
        pair western = pair_of(tiles(north, plane_size, 0), tiles(south, plane_size, -1));

#pragma GCC unroll 8
        for (int plane = 0; plane < PLANES; plane++) {
            bits east = tiles(row, plane_size, plane + 1);
            pair eastern =
                pair_of(tiles(north, plane_size, plane + 1), tiles(south, plane_size, plane));
            bits next = next_colour(here, western, eastern, west, east);
            memcpy(after + i + plane * plane_size, &next, sizeof next);
            west = here;
            here = east;
            western = eastern;
        }
    }
}

/* Whether the vector that starts at `row` has black under `mask`. `found` says in which rows. */
LB_INLINE bool any_black(const word *today, const word *tomorrow, ptrdiff_t plane_size,
                         ptrdiff_t row, word mask, word *found) {
    bits merged = {0};
    for (int plane = 0; plane < PLANES; plane++, row += plane_size)
        merged |= load(today + row) | load(tomorrow + row);
    merged &= IN_EACH_WORD(mask);
    memcpy(found, &merged, sizeof merged);

    uint64_t parts[sizeof(bits) / 8], any = 0;
    memcpy(parts, &merged, sizeof merged);
    for (size_t i = 0; i < LB_COUNT(parts); i++) any |= parts[i];
    return any != 0;
}

/* From each end in turn, skips white vectors and then the white rows of the next. */
static range find_black(const word *today, const word *tomorrow, ptrdiff_t plane_size, range within,
                        word mask) {
    word found[VECTOR_ROWS] = {0};
    range rows = within;
    while (!is_empty(rows) && !any_black(today, tomorrow, plane_size, rows.begin, mask, found))
        rows.begin += VECTOR_ROWS;
    if (is_empty(rows)) return rows;
    for (int i = 0; i < VECTOR_ROWS && !found[i]; i++) rows.begin++;

    while (!any_black(today, tomorrow, plane_size, rows.end - VECTOR_ROWS, mask, found))
        rows.end -= VECTOR_ROWS;
    for (int i = VECTOR_ROWS - 1; i >= 0 && !found[i]; i--) rows.end--;
    return rows;
}

static uint64_t count_black(const word *words, int32_t rows) {
    uint64_t count = 0, four_rows = 0;
    for (int32_t i = 0; i < rows; i += 4) {
        memcpy(&four_rows, words + i, sizeof four_rows);
        count += (uint64_t)__builtin_popcountll(four_rows);
    }
    return count;
}

static const kernel this_kernel = {VECTOR_ROWS, step, find_black, count_black};
