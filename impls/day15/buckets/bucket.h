/* A cache line that holds up to 15 turns, each under a one-byte tag.
 *
 * Twelve turns of 32 bits would fit beside their tags. But a turn needs only as many bits as the
 * last turn has, which for the puzzle is 25. Packed end to end, 15 fit, and that saves 3 MB.
 */
#pragma once

#include <string.h>

#include "support/util.h"

enum { MOST_SLOTS = 15, TURN_WORDS = 12, NO_SLOT = -1 };

typedef struct bucket {
    uint8_t tags[MOST_SLOTS]; /* first, because memchr reads a whole vector from here */
    uint8_t used;             /* slots */
    uint32_t turns[TURN_WORDS];
} bucket;

static inline uint32_t turn_bits_for(uint64_t turns) {
    return 64 - (uint32_t)__builtin_clzll(turns | 1);
}

static inline uint32_t slots_for(uint64_t turns) {
    return LB_MIN(MOST_SLOTS, 32 * TURN_WORDS / turn_bits_for(turns));
}

LB_INLINE int bucket_find(const bucket *home, uint32_t tag) {
    const uint8_t *found = memchr(home->tags, (int)tag, home->used);
    return found ? (int)(found - home->tags) : NO_SLOT;
}

/* Stores a turn in a slot, and gives the one that was there. The slot's bits start in one word,
 * and may run on into the next. */
LB_INLINE uint32_t bucket_exchange(bucket *home, uint32_t slot, uint32_t turn_bits, uint32_t turn) {
    uint32_t first = slot * turn_bits / 32;
    uint32_t shift = slot * turn_bits % 32;
    uint32_t *low = &home->turns[first];
    uint32_t *high = &home->turns[LB_MIN(first + 1, TURN_WORDS - 1)];

    uint64_t both = (uint64_t)*high << 32 | *low;
    uint32_t turn_mask = UINT32_MAX >> (32 - turn_bits);
    uint32_t before = (uint32_t)(both >> shift) & turn_mask;

    /* Flipping the bits in which the two turns differ leaves the other slots as they are. */
    uint64_t change = (uint64_t)(before ^ turn) << shift;
    *low ^= (uint32_t)change;
    *high ^= (uint32_t)(change >> 32);
    return before;
}
