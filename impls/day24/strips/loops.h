/* The inner loops of the bitset back ends; strips.h shows the layout. Define VECTOR_BYTES first,
 * or leave it undefined to use plain 64-bit integers. */
#pragma once

#include <string.h>

#include "day24/strips/layout.h"

/* LOWEST_BIT and HIGHEST_BIT mark each word's end bits, which a shift of a plain integer would
 * fill from the word beside it. Vectors shift each word by itself. */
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

/* The tiles of a plane from -1 to PLANES. The two outer ones are the far plane, moved along by a
 * bit, with one tile from the next strip. */
LB_INLINE bits tiles(const word *row, ptrdiff_t plane_size, int plane) {
    bits direct = load(row + plane * plane_size);
    if (plane == -1)
        return BLEND(LOWEST_BIT, direct >> (WORD_BITS - 1),
                     load(row + (PLANES - 1) * plane_size) << 1);
    if (plane == PLANES) return BLEND(HIGHEST_BIT, direct << (WORD_BITS - 1), load(row) >> 1);
    return direct;
}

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

/* Fills `found` with a word for each row of a vector, and says whether any is not zero. */
LB_INLINE bool any_black(const strip_floor *floor, ptrdiff_t start, word mask, word *found) {
    bits merged = {0};
    for (int plane = 0; plane < PLANES; plane++, start += floor->grid.height)
        merged |= load(floor->today + start) | load(floor->tomorrow + start);
    merged &= IN_EACH_WORD(mask);
    memcpy(found, &merged, sizeof merged);

    uint64_t parts[sizeof(bits) / 8], any = 0;
    memcpy(parts, &merged, sizeof merged);
    for (size_t i = 0; i < LB_COUNT(parts); i++) any |= parts[i];
    return any != 0;
}

static range find_black(const strip_floor *floor, int32_t index, range within, word mask) {
    ptrdiff_t start = strip_start(floor->grid, index);
    word found[VECTOR_ROWS] = {0};
    range rows = within;
    while (!is_empty(rows) && !any_black(floor, start + rows.begin, mask, found))
        rows.begin += VECTOR_ROWS;
    if (is_empty(rows)) return rows;
    for (int i = 0; i < VECTOR_ROWS && !found[i]; i++) rows.begin++;

    while (!any_black(floor, start + rows.end - VECTOR_ROWS, mask, found)) rows.end -= VECTOR_ROWS;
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

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    static const kernel this_kernel = {VECTOR_ROWS, step, find_black, count_black};
    return lb_strips_create(&this_kernel, input, options, memory, state);
}

#define BITSET_OPERATIONS                                                                          \
    .size = sizeof(lb_backend), .puzzle = LB_DAY24, .estimate = lb_strips_estimate,                \
    .create = create, .advance = lb_strips_advance, .result = lb_strips_result,                    \
    .list_tiles = lb_strips_list_tiles, .destroy = lb_strips_destroy,                              \
    .threads_used = lb_strips_threads_used
