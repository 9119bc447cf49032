/* A chained map from each number to its last two turns: the first attempt in a notebook.
 *
 * A lookup reads a bucket and then follows pointers from node to node. Each node is 72 bytes, for
 * 4 that matter, so nearly every read misses the cache, and each must wait for the one before.
 */
#include "day15/rules/game.h"
#include "support/node_pool.h"
#include "support/uthash_setup.h"

typedef struct entry {
    uint32_t number;
    uint32_t latest_turn, turn_before;
    UT_hash_handle hh;
} entry;

typedef struct chained_map {
    game game;
    entry *entries;
    lb_node_pool nodes;
} chained_map;

LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    chained_map *self = state;
    lb_allocator *memory = self->game.memory;
    entry *found = NULL;
    HASH_FIND(hh, self->entries, &number, sizeof number, found);
    if (!found) {
        found = lb_pool_take(&self->nodes, sizeof *found);
        if (!found) return TABLE_FULL;
        found->number = number;
        HASH_ADD(hh, self->entries, number, sizeof number, found);
        if (!found->hh.tbl) return TABLE_FULL;
    }
    found->turn_before = found->latest_turn;
    found->latest_turn = turn;
    return found->turn_before;
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    (void)options;
    return sizeof(chained_map);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    chained_map *self = game_create(sizeof *self, input, options, memory);
    if (!self) return LB_NO_MEMORY;
    self->nodes.memory = memory;
    *state = self;
    return LB_OK;
}

static void destroy(void *state) {
    chained_map *self = state;
    lb_allocator *memory = self->game.memory;
    HASH_CLEAR(hh, self->entries);
    lb_pool_release(&self->nodes);
    memory->release(memory, self, sizeof *self);
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "naive",
    .summary = "a chained map (uthash) of each number's last two turns",
    .puzzle = LB_DAY15,
    .estimate = estimate,
    .create = create,
    .advance = game_advance,
    .result = game_result,
    .destroy = destroy,
    .colour = 0x717581,
};
