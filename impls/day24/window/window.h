/* A grid, and the window of it that holds the black tiles. Each day works on the window and the
 * ring around it. When that nears the edge, the floor moves to a larger grid.
 *
 * The grid is made of lines of cells. Include rows.h first, or another header that says where in
 * them each tile lies. The back end then supplies only `step_row`. Boxes are measured in tiles.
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
    uint64_t day;
    uint64_t last_day;
    lb_box grid;   /* the tiles that are stored */
    lb_box window; /* outside it, both days are white */
    cell *today, *tomorrow;
} grid_floor;

/* The back end defines this. It works out tomorrow for `count` cells of a row. The lines of the
 * grid are `stride` cells apart. */
LB_INLINE void step_row(const cell *restrict here, cell *restrict next, int64_t stride,
                        int64_t count);

static inline size_t bytes_of(lb_box grid) {
    return (size_t)(cells_across(grid) * lines_down(grid)) * sizeof(cell);
}

/* The start of one of the lines of cells that cover a box. */
static inline size_t line_start(lb_box grid, lb_box box, int64_t line) {
    size_t first_line = offset(grid, box.q, whole_cells(box).r);
    return first_line + (size_t)(line * cells_across(grid));
}

/* What a day reads: the cells that it works on, one more all round, and the rest of a vector. */
static inline lb_box reach(lb_box window) {
    lb_box work = whole_cells(lb_box_widen(window, 1));
    lb_box read = with_border(work);
    read.width += VECTOR_CELLS * TILES_A_CELL;
    return read;
}

static inline lb_box grid_around(lb_box window, uint64_t days_left) {
    return reach(lb_box_widen(window, lb_room_to_grow(window, days_left)));
}

static bool move_to_new_grid(grid_floor *self) {
    lb_allocator *memory = self->memory;
    lb_box window = self->window;
    lb_box grid = grid_around(window, self->last_day - self->day);

    /* The spare buffer is released first, so that no more than two are ever held. */
    memory->release(memory, self->tomorrow, bytes_of(self->grid));
    self->tomorrow = NULL;

    cell *moved = memory->allocate(memory, bytes_of(grid));
    if (!moved) return false;
    size_t line_bytes = (size_t)cells_across(window) * sizeof(cell);
    for (int64_t line = 0; self->today && line < lines_down(window); line++) {
        const cell *source = self->today + line_start(self->grid, window, line);
        memcpy(moved + line_start(grid, window, line), source, line_bytes);
    }
    memory->release(memory, self->today, bytes_of(self->grid));
    self->today = moved;
    self->grid = grid;
    self->tomorrow = memory->allocate(memory, bytes_of(grid));
    return self->tomorrow != NULL;
}

/* A row is white if it is so on both days. The loop never leaves early and takes whole vectors, so
 * that the compiler vectorises it. What lies past the box is white anyway. */
LB_INLINE bool is_white_row(const grid_floor *self, lb_box box, int64_t r) {
    size_t start = offset(self->grid, box.q, r);
    size_t end = start + (size_t)lb_round_up(cells_across(box), VECTOR_CELLS);
    cell black = 0;
    for (size_t at = start; at < end; at++) black |= self->today[at] | self->tomorrow[at];
    return !(black & row_bits(r));
}

LB_INLINE bool is_white_column(const grid_floor *self, lb_box box, int64_t q) {
    size_t at = offset(self->grid, q, whole_cells(box).r);
    for (int64_t left = lines_down(box); left > 0; left--) {
        if ((self->today[at] | self->tomorrow[at]) & column_bits(q)) return false;
        at += (size_t)cells_across(self->grid);
    }
    return true;
}

/* Takes the white rows and columns off each side of a box. */
static lb_box trim(const grid_floor *self, lb_box box) {
    while (box.height > 1 && is_white_row(self, box, box.r)) {
        box.r++;
        box.height--;
    }
    while (box.height > 1 && is_white_row(self, box, box.r + box.height - 1)) box.height--;
    while (box.width > 1 && is_white_column(self, box, box.q)) {
        box.q++;
        box.width--;
    }
    while (box.width > 1 && is_white_column(self, box, box.q + box.width - 1)) box.width--;
    return box;
}

LB_INLINE void step_rows(const grid_floor *self, lb_box work) {
    const cell *today = self->today;
    cell *tomorrow = self->tomorrow;
    int64_t stride = cells_across(self->grid);
    int64_t count = lb_round_up(cells_across(work), VECTOR_CELLS);
    size_t start = line_start(self->grid, work, 0);
    for (int64_t left = lines_down(work); left > 0; left -= LINES_A_STEP) {
        step_row(today + start, tomorrow + start, stride, count);
        start += (size_t)stride * LINES_A_STEP;
    }
}

/* The same loops, compiled a second time for CPUs that have AVX2. */
LB_TARGET_AVX2 static void step_rows_avx2(const grid_floor *self, lb_box work) {
    step_rows(self, work);
}

static lb_status grid_advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    grid_floor *self = state;
    bool has_avx2 = lb_cpu_features() & LB_AVX2;
    for (; steps > 0; steps--) {
        bool has_room = lb_box_contains(self->grid, reach(self->window));
        if (!has_room && !move_to_new_grid(self)) return LB_NO_MEMORY;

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
        self->day++;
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

static lb_status grid_create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                             void **state) {
    grid_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    self->memory = memory;
    self->last_day = options->last;
    self->window = lb_box_around(input->flips, input->count);
    if (!move_to_new_grid(self)) {
        grid_destroy(self);
        return LB_NO_MEMORY;
    }
    for (const lb_tile *tile = input->flips; tile < input->flips + input->count; tile++)
        self->today[offset(self->grid, tile->q, tile->r)] ^= tile_bit(tile->q, tile->r);
    *state = self;
    return LB_OK;
}

/* Counts a word of eight bytes at a time. The last word of a line may reach past the window, where
 * all is white. */
static lb_answer grid_result(const void *state) {
    enum { CELLS_A_WORD = 8 / sizeof(cell) };
    const grid_floor *self = state;
    uint64_t count = 0;
    for (int64_t line = 0; self->today && line < lines_down(self->window); line++) {
        const cell *start = self->today + line_start(self->grid, self->window, line);
        for (int64_t i = 0; i < cells_across(self->window); i += CELLS_A_WORD) {
            uint64_t word;
            memcpy(&word, start + i, sizeof word);
            count += black_in_word(word);
        }
    }
    return (lb_answer){.at = self->day, .value = count};
}

static void grid_list_tiles(const void *state, lb_tile *tiles) {
    const grid_floor *self = state;
    lb_box window = self->window;
    for (int64_t r = window.r; r < window.r + window.height; r++) {
        for (int64_t q = window.q; q < window.q + window.width; q++) {
            if (self->today[offset(self->grid, q, r)] & tile_bit(q, r))
                *tiles++ = (lb_tile){(int32_t)q, (int32_t)r};
        }
    }
}

/* For the back end's descriptor. */
#define GRID_OPERATIONS                                                                            \
    .size = sizeof(lb_backend), .puzzle = LB_DAY24, .traits = LB_BOUNDED,                          \
    .estimate = grid_estimate, .create = grid_create, .advance = grid_advance,                     \
    .result = grid_result, .list_tiles = grid_list_tiles, .destroy = grid_destroy
