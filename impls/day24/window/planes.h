/* Where each tile lies in a grid of bit planes. It takes the place of rows.h, and defines the same
 * names. Each band of 64 rows is kept in 8 lines of cells, its planes; bitset-planes.c has a
 * picture.
 */
#pragma once

#include "day24/support/hex.h"

/* A cell is one column wide, and has a bit for each of eight rows. */
typedef uint8_t cell;
enum { TILES_A_CELL = 1, PLANES = 8, BAND_ROWS = 64 };

/* One call of `step_row` works out a whole band. */
enum { LINES_A_STEP = PLANES };

/* Widens a box until it cuts through no band. */
static inline lb_box whole_cells(lb_box box) {
    int64_t north = lb_round_down(box.r, BAND_ROWS);
    int64_t south = lb_round_up(box.r + box.height, BAND_ROWS);
    return (lb_box){.q = box.q, .r = north, .width = box.width, .height = south - north};
}

/* Adds a column at either side of a box of whole bands, and a band above and below it. */
static inline lb_box with_border(lb_box box) {
    return (lb_box){
        .q = box.q - 1,
        .r = box.r - BAND_ROWS,
        .width = box.width + 2,
        .height = box.height + 2 * BAND_ROWS,
    };
}

static inline int64_t cells_across(lb_box box) {
    return box.width;
}

static inline int64_t lines_down(lb_box box) {
    return whole_cells(box).height / BAND_ROWS * PLANES;
}

/* The index of the cell that holds a tile. */
static inline size_t offset(lb_box grid, int64_t q, int64_t r) {
    size_t row = (size_t)(r - grid.r);
    size_t band = row / BAND_ROWS;
    size_t plane = row % PLANES;
    size_t line = band * PLANES + plane;
    return line * (size_t)grid.width + (size_t)(q - grid.q);
}

/* The bits of a cell that belong to a row. */
static inline cell row_bits(int64_t r) {
    int64_t row_in_band = r & (BAND_ROWS - 1);
    return (cell)(1 << (row_in_band / PLANES));
}

/* The bits of a cell that belong to a column. That is all of them. */
static inline cell column_bits(int64_t q) {
    (void)q;
    return (cell)-1;
}

/* The one bit of its cell that is set if a tile is black. */
static inline cell tile_bit(int64_t q, int64_t r) {
    (void)q;
    return row_bits(r);
}

/* Counts the black tiles in eight cells. */
static inline uint64_t black_in_word(uint64_t word) {
    return (uint64_t)__builtin_popcountll(word);
}
