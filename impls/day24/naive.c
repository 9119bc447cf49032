/* A dictionary of tiles, keyed by doubled coordinates: the first attempt in a notebook.
 *
 * Each day, every known tile is evaluated and, from a black one, recursively its six neighbours. An
 * evaluation looks up six more tiles, and every lookup hashes a key and follows pointers.
 */
#include "day24/support/hex.h"
#include "support/node_pool.h"
#include "support/uthash_setup.h"

/* East is +2; north-east is +1 and one row up. */
typedef struct position {
    int32_t column, row;
} position;

static const position STEPS[LB_DIRECTIONS] = {{2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}};

typedef struct tile {
    position at;
    bool black;
    UT_hash_handle hh;
} tile;

typedef struct dictionary {
    tile *tiles;
    lb_node_pool nodes;
    uint64_t black_count;
} dictionary;

typedef struct floor_state {
    lb_allocator *memory;
    dictionary today;
    uint64_t day;
} floor_state;

static tile *find(const dictionary *floor, position at) {
    tile *found = NULL;
    HASH_FIND(hh, floor->tiles, &at, sizeof at, found);
    return found;
}

static tile *add_white(dictionary *floor, position at) {
    lb_allocator *memory = floor->nodes.memory;
    tile *added = lb_pool_take(&floor->nodes, sizeof *added);
    if (!added) return NULL;
    added->at = at;
    HASH_ADD(hh, floor->tiles, at, sizeof at, added);
    return added->hh.tbl ? added : NULL;
}

static void flip(dictionary *floor, tile *flipped) {
    flipped->black = !flipped->black;
    if (flipped->black) {
        floor->black_count++;
    } else {
        floor->black_count--;
    }
}

static void clear(dictionary *floor) {
    lb_allocator *memory = floor->nodes.memory;
    HASH_CLEAR(hh, floor->tiles);
    lb_pool_release(&floor->nodes);
}

static bool is_black(const dictionary *floor, position at) {
    const tile *found = find(floor, at);
    return found && found->black;
}

static position step_from(position at, int direction) {
    return (position){at.column + STEPS[direction].column, at.row + STEPS[direction].row};
}

static bool evaluate(const dictionary *today, dictionary *tomorrow, position at, int depth) {
    if (!find(tomorrow, at)) {
        int neighbours = 0;
        for (int i = 0; i < LB_DIRECTIONS; i++) {
            if (is_black(today, step_from(at, i))) neighbours++;
        }
        tile *result = add_white(tomorrow, at);
        if (!result) return false;
        if (neighbours == 2 || (neighbours == 1 && is_black(today, at))) flip(tomorrow, result);
    }
    for (int i = 0; depth > 0 && i < LB_DIRECTIONS; i++) {
        if (!evaluate(today, tomorrow, step_from(at, i), depth - 1)) return false;
    }
    return true;
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    floor_state *self = state;
    for (; steps > 0; steps--) {
        dictionary tomorrow = {.nodes.memory = self->memory};
        for (const tile *known = self->today.tiles; known; known = known->hh.next) {
            int depth = known->black ? 1 : 0;
            if (!evaluate(&self->today, &tomorrow, known->at, depth)) {
                clear(&tomorrow);
                return LB_NO_MEMORY;
            }
        }
        clear(&self->today);
        self->today = tomorrow;
        self->day++;
    }
    return LB_OK;
}

static void destroy(void *state) {
    floor_state *self = state;
    clear(&self->today);
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    (void)options;
    return sizeof(floor_state);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    (void)options;
    floor_state *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    self->memory = memory;
    self->today.nodes.memory = memory;

    for (size_t i = 0; i < input->count; i++) {
        position at = {.column = 2 * input->flips[i].q + input->flips[i].r,
                       .row = input->flips[i].r};
        tile *flipped = find(&self->today, at);
        if (!flipped) flipped = add_white(&self->today, at);
        if (!flipped) {
            destroy(self);
            return LB_NO_MEMORY;
        }
        flip(&self->today, flipped);
    }
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const floor_state *self = state;
    return (lb_answer){.at = self->day, .value = self->today.black_count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const floor_state *self = state;
    for (const tile *known = self->today.tiles; known; known = known->hh.next) {
        if (known->black)
            *tiles++ = (lb_tile){(known->at.column - known->at.row) / 2, known->at.row};
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "naive",
    .summary = "a chained dictionary (uthash) of tiles, evaluated recursively",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .colour = 0x717581,
};
