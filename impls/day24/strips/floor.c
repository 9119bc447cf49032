/* Keeps a bitset floor: its grid, which grows on demand, and the rows of it that need work. */
#include "day24/strips/layout.h"

#include <string.h>

/* Days are played in passes, each planned from where the black tiles are. A short pass fits a small
 * floor tightly. A long one reuses the cache on a large floor, where the wider margin is cheap. */
enum { SHORT_PASS = 8, LONG_PASS = 16, LONG_PASS_EFFORT = 2048 };

static int32_t strip_count(lb_box grid) {
    return (int32_t)(grid.width / STRIP_WIDTH);
}

static size_t day_bytes(lb_box grid) {
    return (size_t)(strip_start(grid, strip_count(grid)) + grid.height) * sizeof(word);
}

static size_t strips_bytes(lb_box grid) {
    return (size_t)strip_count(grid) * sizeof(strip);
}

/* Centres `box` in the fewest strips, so that a small floor stays within one, and adds room. */
static lb_box grid_around(lb_box box, uint64_t days_left) {
    int64_t room = lb_room_to_grow(box, days_left);
    int64_t middle = lb_round_up(box.width, STRIP_WIDTH), slack = (middle - box.width) / 2;
    int64_t side = lb_round_up(LB_MAX(lb_round_up(room, PLANES) - slack, 0), STRIP_WIDTH);

    /* The last vector of rows stays white, to part each plane from the next. With an odd number of
     * cache lines in a plane, the planes don't compete for the same sets of the cache. */
    int64_t height = lb_round_up(box.height + 2 * room, WIDEST_VECTOR_ROWS) + WIDEST_VECTOR_ROWS;
    return (lb_box){box.q - slack - side, box.r - room, middle + 2 * side,
                    height | WIDEST_VECTOR_ROWS};
}

static void release_grid(strip_floor *self) {
    self->memory->release(self->memory, self->today, day_bytes(self->grid));
    self->memory->release(self->memory, self->tomorrow, day_bytes(self->grid));
    self->memory->release(self->memory, self->strips, strips_bytes(self->grid));
}

static void copy_today(const strip_floor *from, const strip_floor *to) {
    int64_t strip_shift = (from->grid.q - to->grid.q) / STRIP_WIDTH;
    int64_t row_shift = from->grid.r - to->grid.r;
    for (int32_t index = from->live.begin; index < from->live.end; index++) {
        range rows = from->strips[index].written;
        if (is_empty(rows)) continue;
        const word *source = from->today + strip_start(from->grid, index) + rows.begin;
        word *target =
            to->today + strip_start(to->grid, index + strip_shift) + rows.begin + row_shift;
        for (int plane = 0; plane < PLANES; plane++)
            memcpy(target + plane * to->grid.height, source + plane * from->grid.height,
                   (size_t)(rows.end - rows.begin) * sizeof(word));
    }
}

/* Moves the floor, which lies within `box`, to a new grid. The old spare day goes first and the
 * new one comes last, so that no more than two days are ever held. */
static bool move_to_new_grid(strip_floor *self, lb_box box) {
    lb_allocator *memory = self->memory;
    memory->release(memory, self->tomorrow, day_bytes(self->grid));
    self->tomorrow = NULL;

    strip_floor moved = *self;
    moved.grid = grid_around(box, self->last_day - self->day);
    moved.today = memory->allocate(memory, day_bytes(moved.grid));
    moved.strips = moved.today ? memory->allocate(memory, strips_bytes(moved.grid)) : NULL;
    if (!moved.strips) {
        release_grid(&moved);
        return false;
    }
    copy_today(self, &moved);
    release_grid(self);
    *self = moved;

    int32_t q = (int32_t)(box.q - self->grid.q), r = (int32_t)(box.r - self->grid.r);
    range rows = reach((range){r, r + (int32_t)box.height}, 0, self->kernel->vector_rows);
    self->live = (range){q / STRIP_WIDTH, (q + (int32_t)box.width - 1) / STRIP_WIDTH + 1};
    for (int32_t index = self->live.begin; index < self->live.end; index++)
        self->strips[index].written = rows;

    self->tomorrow = memory->allocate(memory, day_bytes(self->grid));
    return self->tomorrow != NULL;
}

typedef struct plan {
    range strips, rows; /* the span of all seeds; strips may be one past either edge of the grid */
} plan;

static void add_seed(strip_floor *self, plan *pass, int32_t index, range rows) {
    if (is_empty(rows)) return;
    pass->strips = join(pass->strips, (range){index, index + 1});
    pass->rows = join(pass->rows, rows);
    if (index >= 0 && index < strip_count(self->grid))
        self->strips[index].seed = join(self->strips[index].seed, rows);
}

/* A strip is seeded by its own black tiles, and by those of its neighbours within `days` of it. */
static plan plan_pass(strip_floor *self, int32_t days) {
    const kernel *loops = self->kernel;
    int edge_bits = (days + PLANES - 1) / PLANES;
    word west_edge = (word)((1U << edge_bits) - 1);
    word east_edge = (word)(west_edge << (WORD_BITS - edge_bits));

    plan pass = {{0, 0}, {0, 0}};
    for (int32_t index = self->live.begin; index < self->live.end; index++) {
        strip *current = &self->strips[index];
        range black = loops->find_black(self, index, current->written, UINT16_MAX);
        current->written = reach(black, 0, loops->vector_rows);
        add_seed(self, &pass, index, black);

        range edges = loops->find_black(self, index, current->written, west_edge | east_edge);
        if (is_empty(edges)) continue;
        edges = reach(edges, 0, loops->vector_rows);
        add_seed(self, &pass, index - 1, loops->find_black(self, index, edges, west_edge));
        add_seed(self, &pass, index + 1, loops->find_black(self, index, edges, east_edge));
    }
    return pass;
}

static bool fits(const strip_floor *self, plan pass, int32_t days) {
    range rows = reach(pass.rows, days, self->kernel->vector_rows);
    return pass.strips.begin >= 0 && pass.strips.end <= strip_count(self->grid) &&
           rows.begin >= 0 && rows.end < self->grid.height;
}

static lb_box box_of(const strip_floor *self, plan pass) {
    range rows = reach(pass.rows, 0, self->kernel->vector_rows);
    return (lb_box){
        self->grid.q + (int64_t)pass.strips.begin * STRIP_WIDTH, self->grid.r + rows.begin,
        (int64_t)(pass.strips.end - pass.strips.begin) * STRIP_WIDTH, rows.end - rows.begin};
}

static void play_pass(strip_floor *self, team *crew, plan pass, int32_t days) {
    self->live = pass.strips;
    self->effort = 0;
    for (int32_t index = self->live.begin; index < self->live.end; index++) {
        strip *current = &self->strips[index];
        current->written = reach(current->seed, days, self->kernel->vector_rows);
        self->effort += current->written.end - current->written.begin;
    }

    lb_strips_sweep(self, crew, pass.rows, days);

    for (int32_t index = self->live.begin; index < self->live.end; index++)
        self->strips[index].seed = (range){0, 0};
    if (days % 2) {
        word *latest = self->tomorrow;
        self->tomorrow = self->today;
        self->today = latest;
    }
    self->day += (uint64_t)days;
}

lb_status lb_strips_advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    strip_floor *self = state;
    team crew;
    lb_team_init(&crew);
    lb_status status = LB_OK;
    for (uint64_t stop = self->day + steps; self->day < stop && status == LB_OK;) {
        uint64_t longest = self->effort < LONG_PASS_EFFORT ? SHORT_PASS : LONG_PASS;
        int32_t days = (int32_t)LB_MIN(longest, stop - self->day);
        plan pass = plan_pass(self, days);
        if (fits(self, pass, days)) {
            play_pass(self, &crew, pass, days);
        } else if (!move_to_new_grid(self, box_of(self, pass))) {
            status = LB_NO_MEMORY;
        }
    }
    self->threads_used = LB_MAX(self->threads_used, (uint32_t)crew.size + 1);
    lb_team_dismiss(&crew);
    return status;
}

uint64_t lb_strips_estimate(const lb_input *input, const lb_options *options) {
    lb_box grid = grid_around(lb_box_around(input->flips, input->count), options->last);
    return sizeof(strip_floor) + 2 * day_bytes(grid) + strips_bytes(grid);
}

lb_status lb_strips_create(const kernel *chosen, const lb_input *input, const lb_options *options,
                           lb_allocator *memory, void **state) {
    strip_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    *self = (strip_floor){.memory = memory,
                          .kernel = chosen,
                          .last_day = options->last,
                          .thread_limit = options->threads,
                          .threads_used = 1};
    if (!move_to_new_grid(self, lb_box_around(input->flips, input->count))) {
        lb_strips_destroy(self);
        return LB_NO_MEMORY;
    }

    lb_box grid = self->grid;
    for (size_t i = 0; i < input->count; i++) {
        uint32_t q = (uint32_t)(input->flips[i].q - grid.q);
        word *plane = self->today + strip_start(grid, q / STRIP_WIDTH) + q % PLANES * grid.height;
        plane[input->flips[i].r - grid.r] ^= (word)(1U << q % STRIP_WIDTH / PLANES);
    }
    *state = self;
    return LB_OK;
}

lb_answer lb_strips_result(const void *state) {
    const strip_floor *self = state;
    uint64_t count = 0;
    for (int32_t index = self->live.begin; index < self->live.end; index++) {
        range rows = self->strips[index].written;
        const word *words = self->today + strip_start(self->grid, index) + rows.begin;
        for (int plane = 0; plane < PLANES; plane++, words += self->grid.height)
            count += self->kernel->count_black(words, rows.end - rows.begin);
    }
    return (lb_answer){self->day, count};
}

void lb_strips_list_tiles(const void *state, lb_tile *tiles) {
    const strip_floor *self = state;
    for (int32_t index = self->live.begin; index < self->live.end; index++) {
        range rows = self->strips[index].written;
        const word *words = self->today + strip_start(self->grid, index);
        for (int plane = 0; plane < PLANES; plane++, words += self->grid.height) {
            int32_t q = (int32_t)self->grid.q + index * STRIP_WIDTH + plane;
            for (int32_t row = rows.begin; row < rows.end; row++) {
                for (unsigned left = words[row]; left; left &= left - 1)
                    *tiles++ =
                        (lb_tile){q + PLANES * __builtin_ctz(left), (int32_t)self->grid.r + row};
            }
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
    return self->threads_used;
}
