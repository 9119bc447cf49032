/* Keeps a bitset floor: its grid, which grows on demand, and the rows of it that need work.
 *
 * Much of a grid is white, and looking for the black part every day would cost more than it saves.
 * So days are played in passes. Before a pass, each strip finds its seed: the rows that hold black
 * tiles, in it or just beside it. Black spreads by at most a tile a day, so the sweep need only
 * work on the seed and on one row more at either end for each day.
 */
#include "day24/strips/floor.h"

#include <string.h>

#include "day24/strips/sweep.h"

/* The days in a pass. A short one keeps the margin round a small floor narrow. A long one gets more
 * from the cache, and is taken once a day's work is LONG_PASS_WORK rows, when the margin is cheap.
 */
enum { SHORT_PASS = 8, LONG_PASS = 16, LONG_PASS_WORK = 2048 };

/* A new grid for a floor with no gaps is less than this many times the floor. */
enum { MOST_GROWTH = 10 };

typedef struct strip_floor {
    lb_allocator *memory;
    const kernel *loops;
    uint64_t day;
    uint64_t last_day;
    uint32_t thread_limit;
    team_record threads;
    strip_grid grid;
    int64_t daily_work; /* of the latest pass */
} strip_floor;

static int32_t strip_count(lb_box grid) {
    return (int32_t)(grid.width / STRIP_WIDTH);
}

static size_t buffer_bytes(lb_box grid) {
    return (size_t)(strip_start(grid, strip_count(grid)) + grid.height) * sizeof(word);
}

static size_t strips_bytes(lb_box grid) {
    return (size_t)strip_count(grid) * sizeof(strip);
}

/* Centres `box` in the fewest strips, so that a small floor stays within one, and adds room. */
static lb_box grid_around(lb_box box, uint64_t days_left) {
    int64_t room = lb_room_to_grow(box, days_left);
    int64_t middle = lb_round_up(box.width, STRIP_WIDTH);
    int64_t slack = (middle - box.width) / 2;
    int64_t room_lacking = LB_MAX(lb_round_up(room, PLANES) - slack, 0);
    int64_t side = lb_round_up(room_lacking, STRIP_WIDTH);

    /* The last vector of rows stays white, because the row before a plane's first is the last of
     * the plane before. */
    int64_t height = lb_round_up(box.height + 2 * room, WIDEST_VECTOR_ROWS) + WIDEST_VECTOR_ROWS;

    /* The widest vector is a cache line. With an even number of them in a plane, the planes would
     * want the same sets of the cache, and evict each other (conflict misses). */
    int64_t cache_lines = height / WIDEST_VECTOR_ROWS;
    if (cache_lines % 2 == 0) height += WIDEST_VECTOR_ROWS;

    return (lb_box){
        .q = box.q - slack - side,
        .r = box.r - room,
        .width = middle + 2 * side,
        .height = height,
    };
}

static void release_grid(strip_floor *self) {
    self->memory->release(self->memory, self->grid.today, buffer_bytes(self->grid.box));
    self->memory->release(self->memory, self->grid.tomorrow, buffer_bytes(self->grid.box));
    self->memory->release(self->memory, self->grid.strips, strips_bytes(self->grid.box));
}

static void copy_today(const strip_grid *from, const strip_grid *to) {
    int64_t strip_shift = (from->box.q - to->box.q) / STRIP_WIDTH;
    int64_t row_shift = from->box.r - to->box.r;
    for (int32_t index = from->live.begin; index < from->live.end; index++) {
        range rows = from->strips[index].used;
        if (is_empty(rows)) continue;
        const word *source = from->today + strip_start(from->box, index) + rows.begin;
        word *target =
            to->today + strip_start(to->box, index + strip_shift) + rows.begin + row_shift;
        size_t bytes = (size_t)(rows.end - rows.begin) * sizeof(word);
        for (int plane = 0; plane < PLANES; plane++)
            memcpy(target + plane * to->box.height, source + plane * from->box.height, bytes);
    }
}

/* A page that is read before it is written faults twice, and the second fault interrupts every
 * thread. So a buffer that the floor will soon fill is written first. */
static word *new_buffer(const strip_floor *self, lb_box grid) {
    size_t bytes = buffer_bytes(grid);
    size_t in_use = (size_t)self->daily_work * PLANES * sizeof(word);
    word *buffer = self->memory->allocate(self->memory, bytes);
    if (buffer && bytes < MOST_GROWTH * in_use) lb_touch(buffer, bytes, LB_SMALL_PAGE);
    return buffer;
}

/* Notes which strips and rows of a new grid the floor may use, given that it lies within `box`. */
static void mark_used(strip_floor *self, lb_box box) {
    strip_grid *grid = &self->grid;
    int32_t west = (int32_t)(box.q - grid->box.q);
    int32_t east = west + (int32_t)box.width - 1;
    grid->live = (range){west / STRIP_WIDTH, east / STRIP_WIDTH + 1};

    int32_t north = (int32_t)(box.r - grid->box.r);
    range rows = reach((range){north, north + (int32_t)box.height}, 0, self->loops->vector_rows);
    for (int32_t index = grid->live.begin; index < grid->live.end; index++)
        grid->strips[index].used = rows;
}

/* Moves the floor, which lies within `box`, to a new grid. The old spare buffer goes first and
 * the new one comes last, so that no more than two are ever held. */
static bool move_to_new_grid(strip_floor *self, lb_box box) {
    lb_allocator *memory = self->memory;
    memory->release(memory, self->grid.tomorrow, buffer_bytes(self->grid.box));
    self->grid.tomorrow = NULL;

    strip_floor moved = *self;
    moved.grid.box = grid_around(box, self->last_day - self->day);
    moved.grid.today = new_buffer(self, moved.grid.box);
    if (!moved.grid.today) return false;
    moved.grid.strips = memory->allocate(memory, strips_bytes(moved.grid.box));
    if (!moved.grid.strips) {
        release_grid(&moved);
        return false;
    }
    copy_today(&self->grid, &moved.grid);
    release_grid(self);
    *self = moved;
    mark_used(self, box);

    self->grid.tomorrow = new_buffer(self, self->grid.box);
    return self->grid.tomorrow != NULL;
}

/* The strip may be one past either edge of the grid, and then the pass will not fit. */
static void add_seed(strip_grid *grid, pass *plan, int32_t index, range rows) {
    if (is_empty(rows)) return;
    plan->strips = join(plan->strips, (range){index, index + 1});
    plan->rows = join(plan->rows, rows);
    if (index >= 0 && index < strip_count(grid->box))
        grid->strips[index].seed = join(grid->strips[index].seed, rows);
}

/* Yesterday's black tiles count too. They are still in the spare buffer, and would come back to
 * life if the pass skipped their rows. */
LB_INLINE range black_rows(const strip_floor *self, int32_t index, range within, word mask) {
    const strip_grid *grid = &self->grid;
    ptrdiff_t start = strip_start(grid->box, index);
    return self->loops->find_black(grid->today + start, grid->tomorrow + start, grid->box.height,
                                   within, mask);
}

/* A strip is seeded by its own black tiles, and by its neighbours' within `days` columns of it. */
static pass plan_pass(strip_floor *self, int32_t days) {
    strip_grid *grid = &self->grid;
    /* Bit b of the eight planes is columns 8b to 8b + 7, so a strip's edges are the words' ends. */
    int edge_bits = (days + PLANES - 1) / PLANES;
    word west_edge = (word)((1U << edge_bits) - 1);
    word east_edge = (word)(west_edge << (WORD_BITS - edge_bits));

    pass plan = {.days = days};
    for (int32_t index = grid->live.begin; index < grid->live.end; index++) {
        strip *current = &grid->strips[index];
        range black = black_rows(self, index, current->used, UINT16_MAX);
        current->used = reach(black, 0, self->loops->vector_rows);
        add_seed(grid, &plan, index, black);

        range edges = black_rows(self, index, current->used, west_edge | east_edge);
        if (is_empty(edges)) continue;
        edges = reach(edges, 0, self->loops->vector_rows);
        add_seed(grid, &plan, index - 1, black_rows(self, index, edges, west_edge));
        add_seed(grid, &plan, index + 1, black_rows(self, index, edges, east_edge));
    }
    return plan;
}

static bool fits(const strip_floor *self, pass plan) {
    range rows = reach(plan.rows, plan.days, self->loops->vector_rows);
    lb_box grid = self->grid.box;
    bool strips_fit = plan.strips.begin >= 0 && plan.strips.end <= strip_count(grid);
    bool rows_fit = rows.begin >= 0 && rows.end < grid.height;
    return strips_fit && rows_fit;
}

static lb_box box_of(const strip_floor *self, pass plan) {
    range rows = reach(plan.rows, 0, self->loops->vector_rows);
    return (lb_box){
        .q = self->grid.box.q + (int64_t)plan.strips.begin * STRIP_WIDTH,
        .r = self->grid.box.r + rows.begin,
        .width = (int64_t)(plan.strips.end - plan.strips.begin) * STRIP_WIDTH,
        .height = rows.end - rows.begin,
    };
}

static void play_pass(strip_floor *self, team *pool, pass plan) {
    strip_grid *grid = &self->grid;
    grid->live = plan.strips;
    for (int32_t index = grid->live.begin; index < grid->live.end; index++) {
        strip *current = &grid->strips[index];
        current->used = reach(current->seed, plan.days, self->loops->vector_rows);
        plan.daily_work += current->used.end - current->used.begin;
    }

    lb_strips_sweep(grid, self->loops, &plan, pool, self->thread_limit);

    for (int32_t index = grid->live.begin; index < grid->live.end; index++)
        grid->strips[index].seed = (range){0, 0};
    if (plan.days % 2) {
        word *latest = grid->tomorrow;
        grid->tomorrow = grid->today;
        grid->today = latest;
    }
    self->day += (uint64_t)plan.days;
    self->daily_work = plan.daily_work;
}

lb_status lb_strips_advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    strip_floor *self = state;
    team pool = {.record = &self->threads};
    lb_status status = LB_OK;
    uint64_t stop = self->day + steps;
    while (self->day < stop && status == LB_OK) {
        uint64_t longest = self->daily_work < LONG_PASS_WORK ? SHORT_PASS : LONG_PASS;
        pass plan = plan_pass(self, (int32_t)LB_MIN(longest, stop - self->day));
        if (fits(self, plan)) {
            play_pass(self, &pool, plan);
        } else if (!move_to_new_grid(self, box_of(self, plan))) {
            status = LB_NO_MEMORY;
        }
    }
    lb_team_stop(&pool);
    return status;
}

uint64_t lb_strips_estimate(const lb_input *input, const lb_options *options) {
    lb_box grid = grid_around(lb_box_around(input->flips, input->count), options->last);
    return sizeof(strip_floor) + 2 * buffer_bytes(grid) + strips_bytes(grid);
}

lb_status lb_strips_create(const kernel *loops, const lb_input *input, const lb_options *options,
                           lb_allocator *memory, void **state) {
    strip_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    *self = (strip_floor){.memory = memory,
                          .loops = loops,
                          .last_day = options->last,
                          .thread_limit = options->threads};
    if (!move_to_new_grid(self, lb_box_around(input->flips, input->count))) {
        lb_strips_destroy(self);
        return LB_NO_MEMORY;
    }

    lb_box grid = self->grid.box;
    word *first_strip = self->grid.today + strip_start(grid, 0);
    const lb_tile *end = input->flips + input->count;
    for (const lb_tile *tile = input->flips; tile != end; tile++) {
        uint32_t column = (uint32_t)(tile->q - grid.q);
        int64_t row = tile->r - grid.r;
        uint32_t plane = column / STRIP_WIDTH * PLANES + column % PLANES; /* over all strips */
        uint32_t bit = column % STRIP_WIDTH / PLANES;
        first_strip[plane * grid.height + row] ^= (word)(1U << bit);
    }
    *state = self;
    return LB_OK;
}

lb_answer lb_strips_result(const void *state) {
    const strip_floor *self = state;
    uint64_t count = 0;
    for (int32_t index = self->grid.live.begin; index < self->grid.live.end; index++) {
        range rows = self->grid.strips[index].used;
        const word *words = self->grid.today + strip_start(self->grid.box, index) + rows.begin;
        for (int plane = 0; plane < PLANES; plane++) {
            count += self->loops->count_black(words, rows.end - rows.begin);
            words += self->grid.box.height;
        }
    }
    return (lb_answer){.at = self->day, .value = count};
}

void lb_strips_list_tiles(const void *state, lb_tile *tiles) {
    const strip_floor *self = state;
    for (int32_t index = self->grid.live.begin; index < self->grid.live.end; index++) {
        range rows = self->grid.strips[index].used;
        const word *words = self->grid.today + strip_start(self->grid.box, index);
        for (int plane = 0; plane < PLANES; plane++) {
            int32_t q = (int32_t)self->grid.box.q + index * STRIP_WIDTH + plane;
            for (int32_t row = rows.begin; row < rows.end; row++) {
                int32_t r = (int32_t)self->grid.box.r + row;
                /* Each round takes the lowest bit that is set. */
                for (unsigned left = words[row]; left; left &= left - 1)
                    *tiles++ = (lb_tile){q + PLANES * __builtin_ctz(left), r};
            }
            words += self->grid.box.height;
        }
    }
}

void lb_strips_destroy(void *state) {
    strip_floor *self = state;
    release_grid(self);
    self->memory->release(self->memory, self, sizeof *self);
}

uint32_t lb_strips_threads_used(const void *state) {
    const strip_floor *self = state;
    return (uint32_t)self->threads.most_workers + 1;
}
