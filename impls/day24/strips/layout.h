/* The layout of the bitset back ends: a bounded grid with one bit for each tile.
 *
 * The floor is cut into strips 128 tiles wide. A row of a strip is dealt, like cards, into eight
 * 16-bit words: tile q goes to bit q / 8 of word q % 8. Each of the eight belongs to a plane, an
 * array that runs down the strip, so a vector loaded from a plane holds 16 tiles from each of
 * several rows.
 *
 *                 plane 0          plane 1         ...   plane 7
 *     row 0       q = 0 8 .. 120   q = 1 9 .. 121        q = 7 15 .. 127
 *     row 1       q = 0 8 .. 120   q = 1 9 .. 121        q = 7 15 .. 127
 *
 * That lines the neighbours up bit for bit. East and west are in the next and the previous plane,
 * north and south one word up and down, and only the first and last plane need any shift.
 *
 * strips.c keeps the grid and finds the rows that need work, sweep.c puts that work in order, and
 * kernel.h, which is compiled once for each instruction set, does it.
 */
#pragma once

#include "day24/strips/team.h"
#include "support/hex.h"

typedef uint16_t word;

enum { PLANES = 8, WORD_BITS = 16, STRIP_WIDTH = PLANES * WORD_BITS, WIDEST_VECTOR_ROWS = 32 };

/* From `begin` up to but not including `end`. */
typedef struct range {
    int32_t begin, end;
} range;

typedef struct strip {
    range written; /* whole vectors of rows, outside which both days are white */
    range seed;    /* rows from which black can spread in this strip during the coming pass */
} strip;

typedef struct strip_floor strip_floor;

typedef struct kernel {
    int32_t vector_rows;
    /* Works out the next day for `rows` rows, from plane 0 of a strip. */
    void (*step)(const word *before, word *after, ptrdiff_t plane_size, int32_t rows);
    /* The span of the rows that have a black tile under `mask`, on either day. */
    range (*find_black)(const strip_floor *floor, int32_t index, range within, word mask);
    uint64_t (*count_black)(const word *words, int32_t rows);
} kernel;

struct strip_floor {
    lb_allocator *memory;
    const kernel *kernel;
    uint64_t day, last_day;
    uint32_t thread_limit, threads_used;

    lb_box grid; /* its height is the size of a plane */
    word *today, *tomorrow;
    strip *strips;
    range live;     /* the strips that may hold anything */
    int64_t effort; /* rows of strips worked on the last day */
};

/* Where plane 0 of a strip starts. One white plane lies before the first and after the last. */
static inline ptrdiff_t strip_start(lb_box grid, int64_t index) {
    return (1 + index * PLANES) * grid.height;
}

static inline bool is_empty(range span) {
    return span.begin >= span.end;
}

static inline range join(range a, range b) {
    if (is_empty(a) || is_empty(b)) return is_empty(a) ? b : a;
    return (range){LB_MIN(a.begin, b.begin), LB_MAX(a.end, b.end)};
}

/* The whole vectors that black can reach from `seed` within `days`. */
static inline range reach(range seed, int32_t days, int32_t vector_rows) {
    if (is_empty(seed)) return (range){0, 0};
    return (range){(seed.begin - days) & -vector_rows,
                   (int32_t)lb_round_up(seed.end + days, vector_rows)};
}

/* Plays `days` days from the strips' seeds, which span `rows`. */
void lb_strips_sweep(const strip_floor *floor, team *crew, range rows, int32_t days);

uint64_t lb_strips_estimate(const lb_input *input, const lb_options *options);
lb_status lb_strips_create(const kernel *chosen, const lb_input *input, const lb_options *options,
                           lb_allocator *memory, void **state);
lb_status lb_strips_advance(void *state, uint64_t steps, uint32_t *spoken);
lb_answer lb_strips_result(const void *state);
void lb_strips_list_tiles(const void *state, lb_tile *tiles);
void lb_strips_destroy(void *state);
uint32_t lb_strips_threads_used(const void *state);
