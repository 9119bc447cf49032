/* A row-major grid, and the window of it that holds the black tiles. Each day works on the window
 * and the ring around it, and when that nears the edge the floor moves to a larger grid.
 *
 * A back end supplies only the cell: define the type `cell`, and TILES_A_CELL, a power of two,
 * first. Boxes are measured in tiles, and a cell starts where q is a multiple of TILES_A_CELL.
 */
#pragma once

#include <string.h>

#include "day24/support/hex.h"

/* Rows are worked in whole AVX2 vectors, so that no slow loop is left for their ends. */
enum { VECTOR_CELLS = 32 / sizeof(cell) };

/* Looking down a column for black tiles is slow, and a slightly loose window is not. */
enum { DAYS_BETWEEN_TRIMS = 4 };

typedef struct grid_floor {
    lb_allocator *memory;
    uint64_t day, last_day;
    lb_box grid;   /* the tiles that are stored */
    lb_box window; /* outside it, both days are white */
    cell *today, *tomorrow;
} grid_floor;

/* The back end defines these. The first gives the bits of a cell that belong to column `q`. The
 * second works out tomorrow for `count` cells of a row, whose neighbour rows are `stride` away. */
LB_INLINE cell column_bits(int64_t q);
LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count);

static inline lb_box whole_cells(lb_box box) {
    int64_t west = box.q & -TILES_A_CELL;
    return (lb_box){west, box.r, lb_round_up(box.q + box.width, TILES_A_CELL) - west, box.height};
}

static inline int64_t cells_across(lb_box box) {
    return (int64_t)((uint64_t)whole_cells(box).width / TILES_A_CELL);
}

static inline size_t bytes_of(lb_box grid) {
    return (size_t)(cells_across(grid) * grid.height) * sizeof(cell);
}

/* The index of the cell that holds a tile. */
static inline size_t offset(lb_box grid, int64_t q, int64_t r) {
    return (size_t)((r - grid.r) * grid.width + q - grid.q) / TILES_A_CELL;
}

/* What a day reads: the cells that it works on, one more all round, and the rest of a vector. */
static inline lb_box reach(lb_box window) {
    lb_box work = whole_cells(lb_box_widen(window, 1));
    return (lb_box){work.q - TILES_A_CELL, work.r - 1,
                    work.width + (2 + VECTOR_CELLS) * TILES_A_CELL, work.height + 2};
}

static inline lb_box grid_around(lb_box window, uint64_t days_left) {
    return reach(lb_box_widen(window, lb_room_to_grow(window, days_left)));
}

static bool move_to_new_grid(grid_floor *self) {
    lb_allocator *memory = self->memory;
    lb_box window = self->window, grid = grid_around(window, self->last_day - self->day);
    memory->release(memory, self->tomorrow, bytes_of(self->grid));
    self->tomorrow = NULL;

    cell *moved = memory->allocate(memory, bytes_of(grid));
    if (!moved) return false;
    for (int64_t r = window.r; self->today && r < window.r + window.height; r++)
        memcpy(moved + offset(grid, window.q, r), self->today + offset(self->grid, window.q, r),
               (size_t)cells_across(window) * sizeof(cell));
    memory->release(memory, self->today, bytes_of(self->grid));
    self->today = moved;
    self->grid = grid;
    self->tomorrow = memory->allocate(memory, bytes_of(grid));
    return self->tomorrow != NULL;
}

/* Whether the bits of `mask` are clear on both days, in a line of cells. */
LB_INLINE bool is_white(const grid_floor *self, size_t at, int64_t count, int64_t stride,
                        cell mask) {
    for (; count > 0; count--, at += (size_t)stride) {
        if ((self->today[at] | self->tomorrow[at]) & mask) return false;
    }
    return true;
}

LB_INLINE bool is_white_row(const grid_floor *self, lb_box box, int64_t r) {
    return is_white(self, offset(self->grid, box.q, r), cells_across(box), 1, (cell)-1);
}

LB_INLINE bool is_white_column(const grid_floor *self, lb_box box, int64_t q) {
    return is_white(self, offset(self->grid, q, box.r), box.height, cells_across(self->grid),
                    column_bits(q));
}

static lb_box trim(const grid_floor *self, lb_box box) {
    while (box.height > 1 && is_white_row(self, box, box.r)) box.r++, box.height--;
    while (box.height > 1 && is_white_row(self, box, box.r + box.height - 1)) box.height--;
    while (box.width > 1 && is_white_column(self, box, box.q)) box.q++, box.width--;
    while (box.width > 1 && is_white_column(self, box, box.q + box.width - 1)) box.width--;
    return box;
}

LB_INLINE void step_rows(const grid_floor *self, lb_box work) {
    const cell *today = self->today;
    cell *tomorrow = self->tomorrow;
    int64_t stride = cells_across(self->grid),
            count = lb_round_up(cells_across(work), VECTOR_CELLS);
    size_t start = offset(self->grid, work.q, work.r);
    for (int64_t row = 0; row < work.height; row++, start += (size_t)stride)
        step_row(today + start, tomorrow + start, stride, count);
}

/* The same loops, compiled a second time for CPUs that have AVX2. */
LB_TARGET_AVX2 static void step_rows_avx2(const grid_floor *self, lb_box work) {
    step_rows(self, work);
}

static lb_status grid_advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    grid_floor *self = state;
    bool has_avx2 = lb_cpu_features() & LB_AVX2;
    for (; steps > 0; steps--, self->day++) {
        if (!lb_box_contains(self->grid, reach(self->window)) && !move_to_new_grid(self))
            return LB_NO_MEMORY;

        lb_box work = lb_box_widen(self->window, 1);
        if (has_avx2) {
            step_rows_avx2(self, work);
        } else {
            step_rows(self, work);
        }
        cell *yesterday = self->today;
        self->today = self->tomorrow;
        self->tomorrow = yesterday;
        self->window = self->day % DAYS_BETWEEN_TRIMS == 0 ? trim(self, work) : work;
    }
    return LB_OK;
}

static void grid_destroy(void *state) {
    grid_floor *self = state;
    self->memory->release(self->memory, self->today, bytes_of(self->grid));
    self->memory->release(self->memory, self->tomorrow, bytes_of(self->grid));
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t grid_estimate(const lb_input *input, const lb_options *options) {
    lb_box window = lb_box_around(input->flips, input->count);
    return sizeof(grid_floor) + 2 * bytes_of(grid_around(window, options->last));
}

/* A white floor whose window holds all of the input's tiles, or NULL. */
static grid_floor *grid_create(const lb_input *input, const lb_options *options,
                               lb_allocator *memory) {
    grid_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return NULL;
    self->memory = memory;
    self->last_day = options->last;
    self->window = lb_box_around(input->flips, input->count);
    if (move_to_new_grid(self)) return self;
    grid_destroy(self);
    return NULL;
}
