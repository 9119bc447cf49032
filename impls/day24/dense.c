/* A bounded grid with a byte for each tile.
 *
 * A neighbour is a fixed offset away, so nothing is looked up and the compiler vectorises the loop
 * over a row. The work follows the window around the black tiles, however few are in it.
 */
#include <string.h>

#include "support/hex.h"

/* Rows are worked in whole vectors, so that no slow loop is left for their ends. */
enum { VECTOR = 32 };

/* Looking down a column for black tiles is slow, and a slightly loose window is not. */
enum { DAYS_BETWEEN_TRIMS = 4 };

typedef struct dense_floor {
    lb_allocator *memory;
    uint64_t day, last_day;
    lb_box grid;   /* the tiles that have a byte */
    lb_box window; /* outside it, both days are white */
    uint8_t *today, *tomorrow;
} dense_floor;

static size_t area(lb_box box) {
    return (size_t)(box.width * box.height);
}

static size_t offset(lb_box grid, int64_t q, int64_t r) {
    return (size_t)((r - grid.r) * grid.width + q - grid.q);
}

/* What a day reads, when it works on `window` and the ring around it. */
static lb_box reach(lb_box window) {
    lb_box read = lb_box_widen(window, 2);
    read.width += VECTOR;
    return read;
}

static bool contains(lb_box outer, lb_box inner) {
    return inner.q >= outer.q && inner.q + inner.width <= outer.q + outer.width &&
           inner.r >= outer.r && inner.r + inner.height <= outer.r + outer.height;
}

static lb_box grid_around(lb_box window, uint64_t days_left) {
    return reach(lb_box_widen(window, lb_room_to_grow(window, days_left)));
}

static bool move_to_new_grid(dense_floor *self) {
    lb_allocator *memory = self->memory;
    lb_box window = self->window, grid = grid_around(window, self->last_day - self->day);
    memory->release(memory, self->tomorrow, area(self->grid));
    self->tomorrow = NULL;

    uint8_t *moved = memory->allocate(memory, area(grid));
    if (!moved) return false;
    for (int64_t r = window.r; self->today && r < window.r + window.height; r++)
        memcpy(moved + offset(grid, window.q, r), self->today + offset(self->grid, window.q, r),
               (size_t)window.width);
    memory->release(memory, self->today, area(self->grid));
    self->today = moved;
    self->grid = grid;
    self->tomorrow = memory->allocate(memory, area(grid));
    return self->tomorrow != NULL;
}

LB_INLINE void step_row(const uint8_t *restrict here, uint8_t *restrict next, int64_t stride,
                        int64_t width) {
    const uint8_t *north = here - stride, *south = here + stride;
    for (int64_t q = 0; q < lb_round_up(width, VECTOR); q++) {
        uint8_t neighbours =
            north[q] + north[q + 1] + here[q - 1] + here[q + 1] + south[q - 1] + south[q];
        /* With the tile itself that is 2 for a white tile, and 2 or 3 for a black one. */
        next[q] = (uint8_t)((neighbours + here[q]) & ~here[q]) == 2;
    }
}

LB_INLINE void step_rows(const dense_floor *self, lb_box work) {
    const uint8_t *today = self->today;
    uint8_t *tomorrow = self->tomorrow;
    int64_t stride = self->grid.width;
    size_t start = offset(self->grid, work.q, work.r);
    for (int64_t row = 0; row < work.height; row++, start += (size_t)stride)
        step_row(today + start, tomorrow + start, stride, work.width);
}

LB_TARGET_AVX2 static void step_rows_avx2(const dense_floor *self, lb_box work) {
    step_rows(self, work);
}

/* Whether a line of tiles is white on both days. */
static bool is_white(const dense_floor *self, int64_t q, int64_t r, int64_t count, int64_t stride) {
    size_t at = offset(self->grid, q, r);
    for (; count > 0; count--, at += (size_t)stride) {
        if (self->today[at] | self->tomorrow[at]) return false;
    }
    return true;
}

static lb_box trim(const dense_floor *self, lb_box box) {
    int64_t stride = self->grid.width;
    while (box.height > 1 && is_white(self, box.q, box.r, box.width, 1)) box.r++, box.height--;
    while (box.height > 1 && is_white(self, box.q, box.r + box.height - 1, box.width, 1))
        box.height--;
    while (box.width > 1 && is_white(self, box.q, box.r, box.height, stride)) box.q++, box.width--;
    while (box.width > 1 && is_white(self, box.q + box.width - 1, box.r, box.height, stride))
        box.width--;
    return box;
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    dense_floor *self = state;
    bool has_avx2 = lb_cpu_features() & LB_AVX2;
    for (; steps > 0; steps--, self->day++) {
        if (!contains(self->grid, reach(self->window)) && !move_to_new_grid(self))
            return LB_NO_MEMORY;

        lb_box work = lb_box_widen(self->window, 1);
        if (has_avx2) {
            step_rows_avx2(self, work);
        } else {
            step_rows(self, work);
        }
        uint8_t *yesterday = self->today;
        self->today = self->tomorrow;
        self->tomorrow = yesterday;
        self->window = self->day % DAYS_BETWEEN_TRIMS == 0 ? trim(self, work) : work;
    }
    return LB_OK;
}

static void destroy(void *state) {
    dense_floor *self = state;
    self->memory->release(self->memory, self->today, area(self->grid));
    self->memory->release(self->memory, self->tomorrow, area(self->grid));
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    lb_box window = lb_box_around(input->flips, input->count);
    return sizeof(dense_floor) + 2 * area(grid_around(window, options->last));
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    dense_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    self->memory = memory;
    self->last_day = options->last;
    self->window = lb_box_around(input->flips, input->count);
    if (!move_to_new_grid(self)) {
        destroy(self);
        return LB_NO_MEMORY;
    }
    for (size_t i = 0; i < input->count; i++)
        self->today[offset(self->grid, input->flips[i].q, input->flips[i].r)] ^= 1;
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const dense_floor *self = state;
    lb_box window = self->window;
    uint64_t count = 0;
    for (int64_t r = window.r; self->today && r < window.r + window.height; r++) {
        const uint8_t *row = self->today + offset(self->grid, window.q, r);
        uint32_t in_row = 0;
        for (int64_t q = 0; q < window.width; q++) in_row += row[q];
        count += in_row;
    }
    return (lb_answer){self->day, count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const dense_floor *self = state;
    lb_box window = self->window;
    for (int64_t r = window.r; r < window.r + window.height; r++) {
        for (int64_t q = window.q; q < window.q + window.width; q++) {
            if (self->today[offset(self->grid, q, r)]) *tiles++ = (lb_tile){(int32_t)q, (int32_t)r};
        }
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "dense",
    .summary = "a bounded grid, a byte a tile, vectorised by the compiler",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .builds_on = "hash",
    .change = "gives every tile a byte in a grid, so a neighbour is a fixed offset away",
    .traits = LB_BOUNDED,
    .colour = 0xffa90e,
};
