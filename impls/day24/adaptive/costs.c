/* Prices a floor in each layout. First it lays squares over the floor. Blocks cost by the squares
 * that hold a tile, and a grid by all that lie between the first and the last of those in each
 * column.
 *
 * Each price is a sum of counts, each times a weight. The weights were fitted to `hash`, `tiled`
 * and `bitset-avx512` on one machine. Only their ratios matter, and only roughly: where they decide
 * wrongly, the layouts are close.
 */
#include "day24/adaptive/costs.h"

/* The weights of a list. Read LIST_DAY_A_BLACK_TILE as "a list's day costs this a black tile". */
static const double LIST_SET_UP_A_BLACK_TILE = 150;
static const double LIST_DAY = 60;
static const double LIST_DAY_A_BLACK_TILE = 55;

/* The weights of blocks. */
static const double BLOCKS_SET_UP_A_BLACK_TILE = 8;
static const double BLOCKS_SET_UP_A_SQUARE = 1500;
static const double BLOCKS_DAY_A_TILE = 0.009;
static const double BLOCKS_CHEAPEST_DAY = 175;

/* The weights of a grid. */
static const double GRID_SET_UP_A_BLACK_TILE = 3;
static const double GRID_SET_UP_A_TOUCHED_TILE = 0.1;
static const double GRID_DAY_A_TILE = 0.0035;
static const double GRID_DAY_A_LIVE_STRIP = 40;
static const double GRID_DAY_A_STRIP = 4;

/* How many times slower bits are played than with AVX-512. */
static const double SLOWDOWN_WITH_AVX2 = 1.7;
static const double SLOWDOWN_WITHOUT_AVX2 = 4;

/* What the model assumes of floors and grids. */
enum {
    TILES_A_BLACK_TILE = 8,          /* in the area that a floor grows to fill */
    STRIP_WIDTH = 128,               /* as in strips/layout.h */
    EXTRA_TOUCHED_A_STRIP = 4 << 20, /* tiles, beyond those of the live strip itself */
    TILES_A_THREAD = 1 << 20,        /* the least that keeps a thread busy */
};

enum { SMALLEST_SQUARE_BITS = 6, MOST_COLUMNS = 1024 };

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
    size_t bytes = ((size_t)1 << index_bits) / 8;
    uint8_t *seen = memory->allocate(memory, bytes);
    if (!seen) return false;

    size_t occupied = 0;
    for (size_t i = 0; i < floor->count; i++) {
        lb_tile square = {
            .q = (int32_t)(floor->flips[i].q - self->box.q) >> self->side_bits,
            .r = (int32_t)(floor->flips[i].r - self->box.r) >> self->side_bits,
        };
        uint64_t index = lb_hash(lb_tile_key(square), index_bits);
        bool is_seen = (seen[index / 8] >> index % 8) & 1;
        if (is_seen) continue;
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
    for (int64_t i = 0; i < columns; i++) {
        first[i] = INT32_MAX;
        last[i] = -1;
    }

    for (size_t i = 0; i < floor->count; i++) {
        int64_t column = (floor->flips[i].q - self->box.q) >> column_bits;
        int32_t row = (int32_t)(floor->flips[i].r - self->box.r) >> self->side_bits;
        if (row < first[column]) first[column] = row;
        if (row > last[column]) last[column] = row;
    }
    int squares_across = 1 << (column_bits - self->side_bits);
    for (int64_t i = 0; i < columns; i++) {
        if (last[i] < 0) continue;
        self->spanned += (double)(last[i] - first[i] + 1) * squares_across;
        self->live_width += 1 << column_bits;
    }
}

static double slowdown_on_this_cpu(void) {
    uint32_t features = lb_cpu_features();
    if (features & LB_AVX512) return 1;
    if (features & LB_AVX2) return SLOWDOWN_WITH_AVX2;
    return SLOWDOWN_WITHOUT_AVX2;
}

/* The tiles in that many squares. */
static double area_of(const squares *self, double count) {
    double side = 1 << self->side_bits;
    return count * side * side;
}

static cost list_cost(const squares *self, double black, bool grows) {
    double black_later = black;
    if (grows) black_later = LB_MAX(black, area_of(self, self->occupied) / TILES_A_BLACK_TILE);
    return (cost){
        .set_up = LIST_SET_UP_A_BLACK_TILE * black,
        .daily = LIST_DAY + LIST_DAY_A_BLACK_TILE * black_later,
    };
}

static cost blocks_cost(const squares *self, double black) {
    double playing = BLOCKS_DAY_A_TILE * area_of(self, self->occupied);
    return (cost){
        .set_up = BLOCKS_SET_UP_A_BLACK_TILE * black + BLOCKS_SET_UP_A_SQUARE * self->occupied,
        .daily = LB_MAX(playing, BLOCKS_CHEAPEST_DAY) * slowdown_on_this_cpu(),
    };
}

static cost grid_cost(const squares *self, double black, uint32_t threads) {
    double side = 1 << self->side_bits;
    double width = (double)self->box.width + side;
    double height = (double)self->box.height + side;

    /* The live columns may reach into one more strip than they fill, but a column of the smallest
     * squares never counts as more than one. */
    double narrow_columns = self->live_width / (1 << SMALLEST_SQUARE_BITS);
    double live_strips = LB_MIN(narrow_columns, self->live_width / STRIP_WIDTH + 1);

    /* A grid has two buffers and room to grow, but pays only for the pages that it touches. */
    double touched_a_strip = STRIP_WIDTH * height + EXTRA_TOUCHED_A_STRIP;
    double touched = LB_MIN(width * height, live_strips * touched_a_strip);

    double area = area_of(self, self->spanned);
    double playing = GRID_DAY_A_TILE * area * slowdown_on_this_cpu();
    double useful_threads = area / TILES_A_THREAD;
    if (useful_threads > 2) {
        uint32_t allowed = threads ? threads : lb_cpu_count();
        playing /= LB_MIN(allowed, useful_threads);
    }
    return (cost){
        .set_up = GRID_SET_UP_A_BLACK_TILE * black + GRID_SET_UP_A_TOUCHED_TILE * touched,
        .daily =
            playing + GRID_DAY_A_LIVE_STRIP * live_strips + GRID_DAY_A_STRIP * width / STRIP_WIDTH,
    };
}

bool lb_floor_costs(const lb_input *floor, int64_t spread, uint32_t threads, lb_allocator *memory,
                    cost costs[LAYOUTS]) {
    squares found = {.box = lb_box_around(floor->flips, floor->count),
                     .side_bits = SMALLEST_SQUARE_BITS};
    while (1 << found.side_bits < spread) found.side_bits++;
    if (!count_occupied(&found, floor, memory)) return false;
    measure_columns(&found, floor);

    double black = (double)floor->count;
    costs[LIST] = list_cost(&found, black, spread != 0);
    costs[BLOCKS] = blocks_cost(&found, black);
    costs[GRID] = grid_cost(&found, black, threads);
    return true;
}
