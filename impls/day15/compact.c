/* `zoned` in a quarter of the memory: the array holds only the hot and warm numbers.
 *
 * Above them just one number in thirteen is ever spoken, so those are packed into buckets of one
 * cache line. Number n goes to bucket n % count, which gives every bucket a like mix of crowded and
 * empty ranges, and the byte n / count is then enough to tell it from the others there.
 *
 * Adding to a bucket has to read it first. New numbers therefore wait in a queue while their
 * buckets are prefetched, and are placed many at once.
 */
#include <string.h>

#include "day15/chains/chains.h"
#include "day15/hashing/turn_map.h"

/* Of a bucket's 128 numbers about 9 are spoken. The few that find it full go to a hash table. */
enum { NUMBERS_A_BUCKET = 128, BUCKET_SIZE = 12, QUEUE_SIZE = 64 };

typedef struct bucket {
    uint8_t tags[BUCKET_SIZE];
    uint32_t used;
    uint32_t turns[BUCKET_SIZE];
} bucket;

typedef struct compact_table {
    chains chains;
    turn_map overflow;
    uint32_t array_size, bucket_count, queued;
    turn_slot queue[QUEUE_SIZE];
    _Alignas(CACHE_LINE) bucket buckets[]; /* then the bitset, then the array */
} compact_table;

static bool place_queued(compact_table *self) {
    uint32_t count = self->bucket_count, queued = self->queued;
    self->queued = 0;
    for (uint32_t i = 0; i < queued; i++) {
        turn_slot entry = self->queue[i];
        bucket *home = &self->buckets[entry.number % count];
        if (home->used < BUCKET_SIZE) {
            home->tags[home->used] = (uint8_t)(entry.number / count);
            home->turns[home->used++] = entry.turn;
        } else if (turn_map_exchange(&self->overflow, self->chains.game.memory, entry.number,
                                     entry.turn) == TABLE_FULL) {
            return false;
        }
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

LB_INLINE bool add(void *state, uint32_t number, uint32_t turn) {
    compact_table *self = state;
    if (number < self->array_size) {
        self->chains.last_turn[number] = turn;
        return true;
    }
    self->queue[self->queued++] = (turn_slot){number, turn};
    return self->queued < QUEUE_SIZE || place_queued(self);
}

LB_INLINE uint32_t *find_in_bucket(compact_table *self, uint32_t number) {
    bucket *home = &self->buckets[number % self->bucket_count];
    const uint8_t *tag = memchr(home->tags, (int)(number / self->bucket_count), home->used);
    return tag ? &home->turns[tag - home->tags] : NULL;
}

LB_INLINE uint32_t *find(void *state, uint32_t number) {
    compact_table *self = state;
    if (number < self->array_size) return &self->chains.last_turn[number];
    uint32_t *stored = find_in_bucket(self, number);
    if (stored) return stored;

    if (!place_queued(self)) return NULL;
    stored = find_in_bucket(self, number);
    return stored ? stored : &turn_map_slot(&self->overflow, number)->turn;
}

static uint64_t buckets_for(uint64_t turns) {
    return turns / NUMBERS_A_BUCKET + 1;
}

static uint64_t array_size_for(uint64_t turns) {
    return turns / WARM_SHARE + 1;
}

static uint64_t bytes_for(uint64_t turns) {
    return sizeof(compact_table) + buckets_for(turns) * sizeof(bucket) + bitset_bytes(turns) +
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
    char *bitset = (char *)(self->buckets + self->bucket_count);
    self->chains.seen = (uint64_t *)bitset;
    self->chains.last_turn = (uint32_t *)(bitset + bitset_bytes(options->last));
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
    .size = sizeof(lb_backend),
    .name = "compact",
    .summary = "zoned, with the large numbers packed into cache-line buckets",
    .puzzle = LB_DAY15,
    .estimate = estimate,
    .create = create,
    .advance = chains_advance,
    .result = game_result,
    .destroy = destroy,
    .builds_on = "zoned",
    .change = "packs the rarely spoken large numbers into buckets of one cache line",
    .family = "chains",
    .traits = LB_FOR_LONG_JOBS | LB_PREFETCHES,
    .preference = 2,
    .colour = 0x3f90da,
};
