/* The code of a kernel, written once and compiled for each instruction set. Define VECTOR_BYTES
 * first, or leave it undefined to use a plain 64-bit integer as a vector of four words. */
#pragma once

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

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

#if VECTOR_BYTES == 64 && defined(__AVX512BW__)
#define WITH_AVX512
#include "day24/bitslice/ternary.h"
#else
#include "day24/bitslice/rule.h"
#endif

enum { VECTOR_ROWS = sizeof(bits) / sizeof(word), LOWEST_BIT = 1, HIGHEST_BIT = 0x8000 };

LB_INLINE bits load(const word *words) {
    bits loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

/* The tiles west of plane 0, whose columns are 0 8 .. 120, are columns -1 7 .. 119. That is this
 * strip's last plane moved up by a bit, with column -1 from the top bit of the previous strip's
 * last plane, which in memory is plane -1. `row` is in plane 0. */
LB_INLINE bits west_of_planes(const word *row, ptrdiff_t plane_size) {
    return BLEND(LOWEST_BIT, load(row - plane_size) >> (WORD_BITS - 1),
                 load(row + (PLANES - 1) * plane_size) << 1);
}

LB_INLINE bits east_of_planes(const word *row, ptrdiff_t plane_size) {
    return BLEND(HIGHEST_BIT, load(row + PLANES * plane_size) << (WORD_BITS - 1), load(row) >> 1);
}

/* Plane PLANES stands for the tiles east of the last. `top` is in plane 0, and `row` in `plane`. */
LB_INLINE bits tiles(const word *top, const word *row, ptrdiff_t plane_size, int plane) {
    return plane == PLANES ? east_of_planes(top, plane_size) : load(row);
}

/* The rows one further north than `rows`. Mostly that is `loaded`, from one word back. But 64 bytes
 * from there always span two cache lines, and cost two loads. AVX-512 has the registers to keep
 * each plane's `previous` vector, and a permute takes the one missing row from the end of that. */
LB_INLINE bits north_of(bits rows, bits loaded, bits *previous, bool permutes) {
    if (!permutes) return loaded;
#ifdef WITH_AVX512
    const bits from = {31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46,
                       47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62};
    loaded = (bits)_mm512_permutex2var_epi16((__m512i)*previous, (__m512i)from, (__m512i)rows);
#endif
    *previous = rows;
    return loaded;
}

/* The permute gains on Ice Lake, and loses on the CPUs before it, which are those without VBMI. */
#if !defined(WITH_AVX512)
#define PERMUTES_PAY false
#elif !defined(PERMUTES_PAY)
#define PERMUTES_PAY __builtin_cpu_supports("avx512vbmi")
#endif

/* Hides where a pointer came from. Otherwise the compiler keeps one for every plane of both
 * buffers, which is more than there are registers. */
LB_INLINE const word *opaque(const word *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

/* Crosses the planes from west to east, a vector of rows at a time, so that what one plane loaded
 * stays in registers for the next. Unrolling makes `plane` a constant, which removes the test in
 * `tiles`. */
LB_INLINE void cross_planes(const word *before, word *after, ptrdiff_t plane_size, int32_t rows,
                            ptrdiff_t stride, bool permutes) {
    const uintptr_t to_after = (uintptr_t)after - (uintptr_t)before;
    const word *above = before - 1;
    bits previous[PLANES + 1];
#pragma GCC unroll 9
    for (int plane = 0; plane <= PLANES; plane++) {
        previous[plane] = IN_EACH_WORD(*above);
        above = opaque(above + plane_size);
    }
    previous[PLANES] = previous[PLANES] << (WORD_BITS - 1) | previous[0] >> 1;

    for (const word *top = before; top != before + rows; top += stride) {
        const word *row = opaque(top);
        bits here = load(row);
        bits west = west_of_planes(row, plane_size);
        bits south_west = west_of_planes(row + 1, plane_size);
        bits north_west = north_of(here, load(row - 1), &previous[0], permutes);
        side western = side_of(north_west, south_west, west);
#pragma GCC unroll 8
        for (int plane = 1; plane <= PLANES; plane++) {
            const word *next_row = opaque(row + plane_size);
            bits east = tiles(top, next_row, plane_size, plane);
            bits one_word_back = tiles(top - 1, next_row - 1, plane_size, plane);
            bits north_east = north_of(east, one_word_back, &previous[plane], permutes);
            bits south_east = load(row + 1);
            side eastern = side_of(south_east, north_east, here);
            bits next = next_colour(western, eastern, east);
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): one register serves both buffers */
            memcpy((void *)((uintptr_t)row + to_after), &next, sizeof next);
            here = east;
            western = eastern;
            row = next_row;
        }
    }
}

static void step(const word *before, word *after, ptrdiff_t plane_size, int32_t rows) {
    if (PERMUTES_PAY) {
        cross_planes(before, after, plane_size, rows, VECTOR_ROWS, true);
    } else {
        cross_planes(before, after, plane_size, rows, VECTOR_ROWS, false);
    }
}

static void step_north(const word *before, word *after, ptrdiff_t plane_size, int32_t rows) {
    int32_t last = rows - VECTOR_ROWS;
    cross_planes(before + last, after + last, plane_size, -rows, -VECTOR_ROWS, false);
}

/* Bit i is set if word i is not zero. */
LB_INLINE uint32_t nonzero_words(bits words) {
#ifdef WITH_AVX512
    return _mm512_test_epi16_mask((__m512i)words, (__m512i)words);
#elif VECTOR_BYTES == 32 && defined(__BMI2__)
    /* The mask has a bit for each byte, so every second one is kept. */
    uint32_t byte_mask = (uint32_t)_mm256_movemask_epi8((__m256i)(words != 0));
    return _pext_u32(byte_mask, 0x55555555);
#else
    word each[VECTOR_ROWS];
    memcpy(each, &words, sizeof words);
    uint32_t found = 0;
    for (int i = 0; i < VECTOR_ROWS; i++) found |= (uint32_t)(each[i] != 0) << i;
    return found;
#endif
}

/* Of the vector that starts at `row`, the rows that have black under `mask`, a bit for each. */
LB_INLINE uint32_t rows_with_black(const word *today, const word *tomorrow, ptrdiff_t plane_size,
                                   ptrdiff_t row, word mask) {
    bits merged = {0};
    today += row;
    tomorrow += row;
#pragma GCC unroll 8
    for (int plane = 0; plane < PLANES; plane++) {
        merged |= load(today) | load(tomorrow);
        today = opaque(today + plane_size);
        tomorrow = opaque(tomorrow + plane_size);
    }
    return nonzero_words(merged & IN_EACH_WORD(mask));
}

/* From each end in turn, skips white vectors and then the white rows of the next. */
static range find_black(const word *today, const word *tomorrow, ptrdiff_t plane_size, range within,
                        word mask) {
    int32_t first = within.begin;
    int32_t last = within.end - VECTOR_ROWS;

    uint32_t north = 0;
    for (; first <= last; first += VECTOR_ROWS) {
        north = rows_with_black(today, tomorrow, plane_size, first, mask);
        if (north) break;
    }
    if (!north) return (range){0, 0};

    /* There is a black tile, so this search ends too. */
    uint32_t south = 0;
    for (;; last -= VECTOR_ROWS) {
        south = rows_with_black(today, tomorrow, plane_size, last, mask);
        if (south) break;
    }
    return (range){.begin = first + __builtin_ctz(north), .end = last + 32 - __builtin_clz(south)};
}

static uint64_t count_black(const word *words, int32_t rows) {
    uint64_t count = 0;
#pragma GCC unroll 8
    for (int32_t i = 0; i < rows; i += 4) {
        uint64_t four_rows;
        memcpy(&four_rows, words + i, sizeof four_rows);
        count += (uint64_t)__builtin_popcountll(four_rows);
    }
    return count;
}

static const kernel this_kernel = {
    .vector_rows = VECTOR_ROWS,
    .step = step,
    .step_north = step_north,
    .find_black = find_black,
    .count_black = count_black,
};
