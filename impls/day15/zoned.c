/* The array and bitset of `filtered`, with prefetching that keeps their busy zones in cache.
 *
 * The layout is the same, so this step is tuning. chains/chains.h has the loop.
 */
#include "day15/chains/chains.h"

typedef struct zoned_array {
    chains chains;
    _Alignas(CACHE_LINE) char storage[]; /* the bitset, then the array */
} zoned_array;

LB_INLINE uint32_t bit_for(const void *state, uint32_t number) {
    (void)state;
    return number;
}

/* Whether the number is new or not, its line is about to be written. */
LB_INLINE void prefetch_entry(void *state, uint32_t number) {
    chains *self = state;
    __builtin_prefetch(&self->last_turn[number], 1);
}

LB_INLINE int64_t add(void *state, uint32_t number, uint32_t turn) {
    chains *self = state;
    self->last_turn[number] = turn;
    return 0;
}

LB_INLINE int64_t replace(void *state, uint32_t number, uint32_t turn) {
    chains *self = state;
    return exchange_entry(&self->last_turn[number], turn);
}

static uint64_t bytes_for(uint64_t turns) {
    return sizeof(zoned_array) + bitset_bytes(turns) + turns * sizeof(uint32_t);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    return bytes_for(options->last);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    zoned_array *self = game_create(bytes_for(options->last), input, options, memory);
    if (!self) return LB_NO_MEMORY;
    self->chains.seen = (uint64_t *)self->storage;
    self->chains.last_turn = (uint32_t *)(self->storage + bitset_bytes(options->last));
    *state = self;
    return LB_OK;
}

static void destroy(void *state) {
    game *self = state;
    self->memory->release(self->memory, self, bytes_for(self->last));
}

LB_BACKEND = {
    .name = "zoned",
    .summary = "the filtered array, with its busy zones kept in cache by prefetching",
    CHAINS_OPERATIONS,
    .builds_on = "filtered",
    .change = "keeps the busy numbers in cache by prefetching, in a loop tuned for that",
    .preference = 3,
    .colour = 0xbd1f01,
};
