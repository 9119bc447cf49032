/* Lays squares over the floor. Blocks cost by the squares that hold a tile, and a grid by all that
 * lie between the first and the last of those in each column.
 *
 * The prices were fitted to `hash`, `tiled` and `bitset-avx512` on one machine. Only their ratios
 * matter, and only roughly: where they decide wrongly, the layouts are close.
 */
#include "day24/adaptive/costs.h"

enum { SMALLEST_SQUARE_BITS = 6, MOST_COLUMNS = 1024, STRIP_WIDTH = 128 };

typedef struct squares {
    lb_box box;
    unsigned side_bits; /* a square is 2^side_bits tiles wide */
    double occupied;    /* squares */
    double spanned;     /* squares, from the first occupied one of each column to the last */
    double live_width;  /* tiles, across the columns that hold any */
} squares;

/* Each square sets a hashed bit. There are enough bits that few squares share one. */
static bool count_occupied(squares *self, const lb_input *floor, lb_allocator *memory) {
    unsigned index_bits = 10;
    while ((size_t)1 << index_bits < 4 * floor->count) index_bits++;
    size_t bytes = (size_t)1 << (index_bits - 3), occupied = 0;
    uint8_t *seen = memory->allocate(memory, bytes);
    if (!seen) return false;
    for (size_t i = 0; i < floor->count; i++) {
        lb_tile square = {(int32_t)(floor->flips[i].q - self->box.q) >> self->side_bits,
                          (int32_t)(floor->flips[i].r - self->box.r) >> self->side_bits};
        uint64_t index = lb_hash(lb_tile_key(square), index_bits);
        if (seen[index / 8] >> index % 8 & 1) continue;
        seen[index / 8] |= (uint8_t)(1U << index % 8);
        occupied++;
    }
    memory->release(memory, seen, bytes);
    self->occupied = (double)occupied;
    return true;
}

/* On a very wide floor, neighbouring columns of squares are taken as one. */
static void measure_columns(squares *self, const lb_input *floor) {
    unsigned column_bits = self->side_bits;
    while (self->box.width >> column_bits >= MOST_COLUMNS) column_bits++;
    int64_t columns = (self->box.width >> column_bits) + 1;
    int32_t first[MOST_COLUMNS], last[MOST_COLUMNS];
    for (int64_t i = 0; i < columns; i++) first[i] = INT32_MAX, last[i] = -1;

    for (size_t i = 0; i < floor->count; i++) {
        int64_t column = (floor->flips[i].q - self->box.q) >> column_bits;
        int32_t row = (int32_t)(floor->flips[i].r - self->box.r) >> self->side_bits;
        if (row < first[column]) first[column] = row;
        if (row > last[column]) last[column] = row;
    }
    for (int64_t i = 0; i < columns; i++) {
        if (last[i] < 0) continue;
        self->spanned += (double)(last[i] - first[i] + 1) * (1 << (column_bits - self->side_bits));
        self->live_width += 1 << column_bits;
    }
}

/* How much slower the bits are played than with AVX-512. */
static double vector_price(void) {
    uint32_t features = lb_cpu_features();
    return features & LB_AVX512 ? 1 : features & LB_AVX2 ? 1.7 : 4;
}

static cost grid_cost(const squares *self, double tiles, uint32_t threads) {
    double side = 1 << self->side_bits, area = self->spanned * side * side;
    double width = (double)self->box.width + side, height = (double)self->box.height + side;
    double live_strips = LB_MIN(self->live_width / 64, self->live_width / STRIP_WIDTH + 1);

    /* A grid has two buffers and room to grow, but pays only for the pages that it touches. */
    double touched = LB_MIN(width * height, live_strips * (STRIP_WIDTH * height + (4 << 20)));
    double playing = 0.0035 * area * vector_price();
    if (area > 2 << 20) playing /= LB_MIN(threads ? threads : lb_cpu_count(), area / (1 << 20));
    return (cost){3 * tiles + 0.1 * touched, playing + 40 * live_strips + 4 * width / STRIP_WIDTH};
}

bool lb_floor_costs(const lb_input *floor, int64_t spread, uint32_t threads, lb_allocator *memory,
                    cost costs[LAYOUTS]) {
    squares found = {.box = lb_box_around(floor->flips, floor->count),
                     .side_bits = SMALLEST_SQUARE_BITS};
    while (1 << found.side_bits < spread) found.side_bits++;
    if (!count_occupied(&found, floor, memory)) return false;
    measure_columns(&found, floor);

    double tiles = (double)floor->count, side = 1 << found.side_bits;
    double area = found.occupied * side * side;
    costs[LIST] = (cost){150 * tiles, 60 + 55 * (spread ? LB_MAX(tiles, area / 8) : tiles)};
    costs[BLOCKS] =
        (cost){8 * tiles + 1500 * found.occupied, LB_MAX(0.009 * area, 175) * vector_price()};
    costs[GRID] = grid_cost(&found, tiles, threads);
    return true;
}
