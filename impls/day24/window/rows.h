/* Where each tile lies in a row-major grid. Each row of the floor is one line of cells, and the
 * lines follow each other in memory. Boxes are measured in tiles.
 *
 * First define the type `cell`, and TILES_A_CELL, which must be a power of two.
 */
#pragma once

#include "day24/support/hex.h"

/* The lines that one call of `step_row` works out. */
enum { LINES_A_STEP = 1 };

/* Widens a box until it cuts through no cell. */
static inline lb_box whole_cells(lb_box box) {
    int64_t west = lb_round_down(box.q, TILES_A_CELL);
    int64_t east = lb_round_up(box.q + box.width, TILES_A_CELL);
    return (lb_box){.q = west, .r = box.r, .width = east - west, .height = box.height};
}

/* Adds one cell all round a box of whole cells. */
static inline lb_box with_border(lb_box box) {
    return (lb_box){
        .q = box.q - TILES_A_CELL,
        .r = box.r - 1,
        .width = box.width + 2 * TILES_A_CELL,
        .height = box.height + 2,
    };
}

static inline int64_t cells_across(lb_box box) {
    return (int64_t)((uint64_t)whole_cells(box).width / TILES_A_CELL);
}

static inline int64_t lines_down(lb_box box) {
    return box.height;
}

/* The index of the cell that holds a tile. */
static inline size_t offset(lb_box grid, int64_t q, int64_t r) {
    size_t row = (size_t)(r - grid.r);
    size_t column = (size_t)(q - grid.q);
    return (row * (size_t)grid.width + column) / TILES_A_CELL;
}

/* The bits of a cell that belong to a row. That is all of them. */
static inline cell row_bits(int64_t r) {
    (void)r;
    return (cell)-1;
}

/* The bits of a cell that belong to a column. */
static inline cell column_bits(int64_t q) {
    if (TILES_A_CELL == 1) return (cell)-1;
    return (cell)((cell)1 << (q & (TILES_A_CELL - 1)));
}

/* The one bit of its cell that is set if a tile is black. */
static inline cell tile_bit(int64_t q, int64_t r) {
    (void)r;
    return (cell)((cell)1 << (q & (TILES_A_CELL - 1)));
}

/* Counts the black tiles in eight bytes of cells. If each byte is one tile, a multiplication adds
 * them all up in the top byte, which is faster than counting bits. */
static inline uint64_t black_in_word(uint64_t word) {
    if (TILES_A_CELL == 1) return (word * 0x0101010101010101) >> 56;
    return (uint64_t)__builtin_popcountll(word);
}
