/* No layout of its own: it plays the floor in whichever other one is cheapest, and looks again as
 * the floor changes.
 *
 * The starting floor can't tell what it will become. A stray tile makes the box huge, and dies in a
 * day; five tiles may blink forever, or fill the plane. So on days 4, 16, 32, 64 and so on it lists
 * the black tiles, asks costs.h for each layout's price, and moves if that repays the move.
 */
#include "core/auto.h"
#include "day24/adaptive/costs.h"

enum {
    FIRST_LOOK = 4,   /* the day by which stray tiles are gone */
    SECOND_LOOK = 16, /* by which the rest has settled, so that growth after it means something */
    FORECAST = 16,    /* growth is trusted to last this many times as long as it has so far */
    LOOK_COST = 8,    /* for each black tile, in the unit of costs.h */
    LOOK_SHARE = 8,   /* a look may cost an eighth of the work that is left */
};

typedef struct adaptive_floor {
    lb_allocator *memory;
    lb_options options;
    uint64_t day;
    uint64_t next_look;  /* a day */
    uint64_t most_black; /* on the days of earlier looks */
    double daily_cost;   /* at the last look */
    uint32_t threads_used;

    layout kind;
    const lb_backend *backend;
    void *state;        /* the back end's */
    uint64_t first_day; /* the day that is the state's day 0 */
} adaptive_floor;

static const lb_backend *backend_for(layout kind) {
    if (kind == GRID) return lb_backend_preferred(LB_DAY24, LB_BOUNDED);
    return lb_backend_find(LB_DAY24, kind == LIST ? "hash" : "tiled");
}

static void drop_state(adaptive_floor *self) {
    if (self->state) self->backend->destroy(self->state);
}

/* Takes `floor` as today's. None of these back ends reads its input after `create`, so the caller
 * may release it. If memory runs out, nothing changes. */
static bool move_to(adaptive_floor *self, layout kind, const lb_input *floor) {
    const lb_backend *backend = backend_for(kind);
    lb_options options = {
        .size = sizeof options,
        .last = self->options.last - self->day,
        .threads = self->options.threads,
    };
    void *state = NULL;
    if (backend->create(floor, &options, self->memory, &state) != LB_OK) return false;
    drop_state(self);
    self->kind = kind;
    self->backend = backend;
    self->state = state;
    self->first_day = self->day;
    return true;
}

static double total_cost(cost price, uint64_t days) {
    return price.set_up + price.daily * (double)days;
}

/* Moves to the layout that is cheapest for `days` more, if there is memory for that. */
static void choose_layout(adaptive_floor *self, const lb_input *floor, uint64_t days,
                          int64_t spread) {
    cost costs[LAYOUTS];
    if (!lb_floor_costs(floor, spread, self->options.threads, self->memory, costs)) return;
    if (self->state) costs[self->kind].set_up = 0;
    layout best = LIST;
    for (layout kind = BLOCKS; kind < LAYOUTS; kind++) {
        if (total_cost(costs[kind], days) < total_cost(costs[best], days)) best = kind;
    }
    if (!self->state || best != self->kind) move_to(self, best, floor);
    self->daily_cost = costs[self->kind].daily;
}

static void look(adaptive_floor *self) {
    uint64_t black = self->backend->result(self->state).value;
    uint64_t days_left = self->options.last - self->day;

    /* The floor counts as growing if it has half as many tiles again as at any earlier look. */
    uint64_t grown = self->most_black + self->most_black / 2;
    bool grows = self->day > SECOND_LOOK && black > grown;
    self->most_black = self->day < SECOND_LOOK ? 0 : LB_MAX(self->most_black, black);
    self->next_look = LB_MAX(SECOND_LOOK, 2 * self->day);

    /* Growth only fills a grid, and so makes it better still. */
    if (grows && self->kind == GRID) return;

    /* Listing the tiles has a cost too, which only enough work ahead can repay. */
    double at_stake = self->daily_cost * (double)days_left;
    if (grows) at_stake *= (double)self->options.last / (double)self->day;
    if (at_stake < (double)black * LOOK_COST * LOOK_SHARE) return;

    size_t bytes = (black + 1) * sizeof(lb_tile);
    lb_tile *tiles = self->memory->allocate(self->memory, bytes);
    if (!tiles) return;
    self->backend->list_tiles(self->state, tiles);
    lb_input floor = {.puzzle = LB_DAY24, .count = black, .flips = tiles};
    uint64_t spread = 0;
    if (grows) {
        uint64_t grows_until = LB_MIN(self->options.last, FORECAST * self->day);
        spread = grows_until / 2;
    }
    choose_layout(self, &floor, days_left, (int64_t)spread);
    self->memory->release(self->memory, tiles, bytes);
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    adaptive_floor *self = state;
    uint64_t stop = self->day + steps;
    while (self->day < stop) {
        if (self->day == self->next_look) look(self);
        uint64_t days = LB_MIN(stop, self->next_look) - self->day;
        lb_status status = self->backend->advance(self->state, days, spoken);
        if (self->backend->threads_used) {
            uint32_t used = self->backend->threads_used(self->state);
            self->threads_used = LB_MAX(self->threads_used, used);
        }
        if (status != LB_OK) return status;
        self->day += days;
    }
    return LB_OK;
}

static void destroy(void *state) {
    adaptive_floor *self = state;
    drop_state(self);
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    return sizeof(adaptive_floor) + backend_for(BLOCKS)->estimate(input, options);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    adaptive_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    *self = (adaptive_floor){
        .memory = memory,
        .options = {.size = sizeof *options, .last = options->last, .threads = options->threads},
        .next_look = FIRST_LOOK,
        .threads_used = 1,
    };
    choose_layout(self, input, LB_MIN(FIRST_LOOK, options->last), 0);
    if (!self->state) {
        destroy(self);
        return LB_NO_MEMORY;
    }
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const adaptive_floor *self = state;
    lb_answer answer = self->backend->result(self->state);
    return (lb_answer){.at = self->first_day + answer.at, .value = answer.value};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const adaptive_floor *self = state;
    self->backend->list_tiles(self->state, tiles);
}

static uint32_t threads_used(const void *state) {
    const adaptive_floor *self = state;
    return self->threads_used;
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "adaptive",
    .summary = "moves the floor between hash, tiled and the widest bitset as it changes",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .threads_used = threads_used,
    .traits = LB_FOR_LONG_JOBS | LB_DELEGATES,
    .preference = 1,
    .colour = 0x94a4a2,
};
