/* A hash table with open addressing: numbers and turns side by side in one array.
 *
 * With no pointers to follow, a lookup is usually one cache line. But hashing scatters the small
 * numbers, which are spoken most, among the rare ones, so each takes a line of cache for itself.
 */
#include "day15/hashing/turn_map.h"

typedef struct hash_table {
    game game;
    turn_map last_turn;
} hash_table;

LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    hash_table *self = state;
    return turn_map_exchange(&self->last_turn, self->game.memory, number, turn);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    (void)options;
    return sizeof(hash_table);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    *state = game_create(sizeof(hash_table), input, options, memory);
    return *state ? LB_OK : LB_NO_MEMORY;
}

static void destroy(void *state) {
    hash_table *self = state;
    lb_allocator *memory = self->game.memory;
    turn_map_release(&self->last_turn, memory);
    memory->release(memory, self, sizeof *self);
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "hash",
    .summary = "an open-addressing table of numbers and turns",
    .puzzle = LB_DAY15,
    .estimate = estimate,
    .create = create,
    .advance = game_advance,
    .result = game_result,
    .destroy = destroy,
    .builds_on = "naive",
    .change = "keeps numbers and turns in one array, with no pointers to follow",
    .colour = 0xa96b59,
};
