/* A list of the black tiles, and a hash table with open addressing that counts their neighbours.
 *
 * Each black tile adds to seven slots, and one pass over the table then finds tomorrow's tiles.
 * The work follows the number of black tiles, wherever they lie, but each costs seven hashed
 * lookups and over 100 bytes.
 */
#include <string.h>

#include "day24/support/hex.h"

/* A slot's score is the sum of these. A score of 0 marks an empty slot. */
enum { BLACK = 1, NEIGHBOUR = 2 };
enum { FIRST_BITS = 5 };

typedef struct hash_floor {
    lb_allocator *memory;
    uint64_t day;
    size_t black_count;
    unsigned bits; /* there are 2^bits slots; the three arrays share one block */
    lb_tile *keys;
    lb_tile *black;
    uint8_t *scores;
} hash_floor;

static size_t bytes_for(unsigned bits) {
    return (2 * sizeof(lb_tile) + sizeof(uint8_t)) << bits;
}

static void release_table(hash_floor *self) {
    self->memory->release(self->memory, self->keys, bytes_for(self->bits));
}

/* Keeps the list of black tiles, and empties the table. */
static bool resize(hash_floor *self, unsigned bits) {
    lb_tile *keys = self->memory->allocate(self->memory, bytes_for(bits));
    if (!keys) return false;
    size_t slots = (size_t)1 << bits;
    if (self->black_count) memcpy(keys + slots, self->black, self->black_count * sizeof(lb_tile));
    release_table(self);
    self->bits = bits;
    self->keys = keys;
    self->black = keys + slots;
    self->scores = (uint8_t *)(keys + 2 * slots);
    return true;
}

/* The size at which a table is at most 7/8 full even if every key differs. Most don't. */
static unsigned bits_for(size_t keys) {
    unsigned bits = FIRST_BITS;
    while (((size_t)7 << bits) / 8 < keys) bits++;
    return bits;
}

/* Finds a tile's slot, or takes an empty one for it. */
LB_INLINE uint8_t *score_of(const hash_floor *table, lb_tile tile) {
    size_t index = lb_hash(lb_tile_key(tile), table->bits);
    size_t mask = ((size_t)1 << table->bits) - 1;
    while (table->scores[index] && lb_tile_key(table->keys[index]) != lb_tile_key(tile))
        index = (index + 1) & mask;
    table->keys[index] = tile;
    return &table->scores[index];
}

/* Lists the tiles whose score is from `low` to `high`, without a branch, and empties the table. */
static void collect(hash_floor *self, uint8_t low, uint8_t high) {
    const hash_floor table = *self;
    size_t slots = (size_t)1 << table.bits;
    size_t count = 0;
    for (size_t i = 0; i < slots; i++) {
        table.black[count] = table.keys[i];
        count += table.scores[i] >= low && table.scores[i] <= high;
    }
    memset(table.scores, 0, slots);
    self->black_count = count;
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    hash_floor *self = state;
    for (; steps > 0; steps--) {
        unsigned bits = bits_for((1 + LB_DIRECTIONS) * self->black_count);
        bool too_small = bits > self->bits;
        bool far_too_large = bits + 1 < self->bits;
        if (too_small || far_too_large) {
            if (!resize(self, bits)) return LB_NO_MEMORY;
        }

        /* A local copy, which a store to a score can't alias, stays in registers. */
        const hash_floor table = *self;
        for (size_t i = 0; i < table.black_count; i++) {
            lb_tile tile = table.black[i];
            *score_of(&table, tile) += BLACK;
            for (int direction = 0; direction < LB_DIRECTIONS; direction++)
                *score_of(&table, lb_neighbour(tile, direction)) += NEIGHBOUR;
        }
        /* These scores are those of a black tile with one neighbour, and of any tile with two. */
        collect(self, BLACK + NEIGHBOUR, BLACK + 2 * NEIGHBOUR);
        self->day++;
    }
    return LB_OK;
}

static void destroy(void *state) {
    hash_floor *self = state;
    release_table(self);
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)options;
    return sizeof(hash_floor) + bytes_for(bits_for(input->count));
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    (void)options;
    hash_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    self->memory = memory;
    if (!resize(self, bits_for(input->count))) {
        destroy(self);
        return LB_NO_MEMORY;
    }
    for (size_t i = 0; i < input->count; i++) {
        /* A tile flipped back to white keeps a score, or later probes would stop short at it. */
        uint8_t *score = score_of(self, input->flips[i]);
        *score = *score == BLACK ? NEIGHBOUR : BLACK;
    }
    collect(self, BLACK, BLACK);
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const hash_floor *self = state;
    return (lb_answer){.at = self->day, .value = self->black_count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const hash_floor *self = state;
    for (size_t i = 0; i < self->black_count; i++) tiles[i] = self->black[i];
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "hash",
    .summary = "black tiles in a list, neighbour counts in an open-addressing table",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .builds_on = "naive",
    .change = "lists the black tiles and counts their neighbours in one open-addressing table",
    .colour = 0xa96b59,
};
