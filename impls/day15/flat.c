/* An array indexed by the number itself, which is always smaller than the turn.
 *
 * There is nothing to hash or compare, and the small numbers, which are spoken most, lie together
 * and stay in cache. Each large number still waits for main memory, mostly to learn that it is new.
 */
#include "day15/rules/game.h"

typedef struct flat_array {
    game game;
    uint32_t last_turn[];
} flat_array;

LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    flat_array *self = state;
    uint32_t before = self->last_turn[number];
    self->last_turn[number] = turn;
    return before;
}

static uint64_t bytes_for(uint64_t turns) {
    return sizeof(flat_array) + turns * sizeof(uint32_t);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    return bytes_for(options->last);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    *state = game_create(bytes_for(options->last), input, options, memory);
    return *state ? LB_OK : LB_NO_MEMORY;
}

static void destroy(void *state) {
    flat_array *self = state;
    self->game.memory->release(self->game.memory, self, bytes_for(self->game.last));
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "flat",
    .summary = "an array of turns, indexed by the number",
    .puzzle = LB_DAY15,
    .estimate = estimate,
    .create = create,
    .advance = game_advance,
    .result = game_result,
    .destroy = destroy,
    .builds_on = "hash",
    .change = "indexes an array by the number, so the busy small numbers lie together",
    .traits = LB_SHOWS_PAGES,
    .preference = 1,
    .colour = 0xffa90e,
};
