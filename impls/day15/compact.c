/* `zoned` in a sixth of the memory: the array holds only the hot and warm numbers.
 *
 * Above them just one number in thirteen is ever spoken, so those are packed into buckets of one
 * cache line. Number n goes to bucket n % count, which gives every bucket a like mix of crowded and
 * empty ranges, and the byte n / count is then enough to tell it from the others there.
 * How a bucket packs its turns is another matter, and is in buckets/bucket.h.
 *
 * Adding to a bucket has to read it first. New numbers therefore wait in a queue while their
 * buckets are prefetched, and are placed many at once.
 */

/* The overflow table is seldom read, so memory counts for more there than short probes. */
#define TURN_MAP_QUARTERS_FULL 3

#include "day15/buckets/bucket.h"
#include "day15/chains/chains.h"
#include "day15/hashing/turn_map.h"

/* A bucket serves 11 numbers for each of its slots, so it ends about four fifths full. The few
 * numbers that find theirs full go to a hash table. */
enum { NUMBERS_A_SLOT = 11, QUEUE_SIZE = 64 };

typedef struct compact_table {
    chains chains;
    turn_map overflow;
    uint32_t array_size; /* the numbers below this are in the array */
    uint32_t bucket_count;
    uint32_t slots;     /* in each bucket */
    uint32_t turn_bits; /* in each slot */
    uint32_t queued;
    turn_slot queue[QUEUE_SIZE];
    _Alignas(CACHE_LINE) bucket buckets[]; /* then the bitset, then the array */
} compact_table;

/* To save 2 MB, the bitset is folded in half. Numbers above half of the last turn are rare, and the
 * higher the rarer, so two that share a bit are seldom both spoken. */
LB_INLINE uint32_t bit_for(const void *state, uint32_t number) {
    const game *self = state;
    return LB_MIN(number, self->last - number);
}

/* Stores the turn of a number that is not in its bucket. If the bucket has room, the number must be
 * new. If it is full, the hash table may know the number. */
LB_INLINE int64_t place(compact_table *self, uint32_t number, uint32_t turn) {
    bucket *home = &self->buckets[number % self->bucket_count];
    uint32_t slot = home->used;
    uint32_t tag = number / self->bucket_count;
    if (slot == self->slots)
        return turn_map_exchange(&self->overflow, self->chains.game.memory, number, turn);
    bucket_exchange(home, slot, self->turn_bits, turn);
    home->tags[slot] = (uint8_t)tag;
    home->used = (uint8_t)(slot + 1);
    return 0;
}

static bool place_queued(compact_table *self) {
    uint32_t queued = self->queued;
    self->queued = 0;
    for (uint32_t i = 0; i < queued; i++) {
        if (place(self, self->queue[i].number, self->queue[i].turn) == TABLE_FULL) return false;
    }
    return true;
}

/* An index picks the place, because a branch here would often be mispredicted. */
LB_INLINE void prefetch_entry(void *state, uint32_t number) {
    compact_table *self = state;
    const void *places[] = {&self->chains.last_turn[LB_MIN(number, self->array_size)],
                            &self->buckets[number % self->bucket_count]};
    __builtin_prefetch(places[number >= self->array_size], 1);
}

LB_INLINE int64_t add(void *state, uint32_t number, uint32_t turn) {
    compact_table *self = state;
    if (number < self->array_size) {
        self->chains.last_turn[number] = turn;
        return 0;
    }
    self->queue[self->queued++] = (turn_slot){.number = number, .turn = turn};
    if (self->queued < QUEUE_SIZE) return 0;
    return place_queued(self) ? 0 : TABLE_FULL;
}

LB_INLINE int64_t replace(void *state, uint32_t number, uint32_t turn) {
    compact_table *self = state;
    if (number < self->array_size) return exchange_entry(&self->chains.last_turn[number], turn);

    /* If it was spoken, it is in its bucket, in the queue or in the hash table. */
    bucket *home = &self->buckets[number % self->bucket_count];
    uint32_t tag = number / self->bucket_count;
    int slot = bucket_find(home, tag);
    if (slot == NO_SLOT) {
        if (!place_queued(self)) return TABLE_FULL;
        slot = bucket_find(home, tag);
    }
    if (slot == NO_SLOT) return place(self, number, turn);
    return bucket_exchange(home, (uint32_t)slot, self->turn_bits, turn);
}

static uint64_t buckets_for(uint64_t turns) {
    return turns / slots_for(turns) / NUMBERS_A_SLOT + 1;
}

static uint64_t array_size_for(uint64_t turns) {
    return turns / WARM_SHARE + 1;
}

static uint64_t bytes_for(uint64_t turns) {
    return sizeof(compact_table) + buckets_for(turns) * sizeof(bucket) + bitset_bytes(turns / 2) +
           array_size_for(turns) * sizeof(uint32_t);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    return bytes_for(options->last);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    compact_table *self = game_create(bytes_for(options->last), input, options, memory);
    if (!self) return LB_NO_MEMORY;
    self->bucket_count = (uint32_t)buckets_for(options->last);
    self->slots = slots_for(options->last);
    self->turn_bits = turn_bits_for(options->last);
    char *bitset = (char *)(self->buckets + self->bucket_count);
    self->chains.seen = (uint64_t *)bitset;
    self->chains.last_turn = (uint32_t *)(bitset + bitset_bytes(options->last / 2));
    self->array_size = (uint32_t)array_size_for(options->last);
    *state = self;
    return LB_OK;
}

static void destroy(void *state) {
    compact_table *self = state;
    lb_allocator *memory = self->chains.game.memory;
    turn_map_release(&self->overflow, memory);
    memory->release(memory, self, bytes_for(self->chains.game.last));
}

LB_BACKEND = {
    .name = "compact",
    .summary = "zoned, with the large numbers packed into cache-line buckets",
    CHAINS_OPERATIONS,
    .builds_on = "zoned",
    .change = "packs the rarely spoken large numbers into buckets of one cache line",
    .preference = 2,
    .colour = 0x3f90da,
};
