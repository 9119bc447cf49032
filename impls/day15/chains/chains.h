/* A faster way to play the array and bitset of `filtered`. It has three tricks, and docs/day15.md
 * says what each was measured to gain.
 *
 * 1. Keep the busy numbers in cache, by prefetching them round and round.
 * 2. Fetch a large number's entry while its bit is still on the way.
 * 3. Give each zone of numbers its own code.
 *
 * The third needs a word more. The game falls into chains. A new number is followed by 0. Then
 * comes the gap since the last 0, which is small, and then ever rarer numbers with ever longer
 * gaps, until after about eight turns one is new again:
 *
 *     0  7  43  912  20466  1893021 (new)  |  0  6  ...        (made-up numbers)
 *
 * So a chain climbs through three zones, and `play_chain` has a part for each, in that order:
 *
 *     below turn / 128    hot     nearly always seen, and so is the next number
 *     below turn / 16     warm    mostly seen, but the next number is mostly new
 *     the rest            cold    mostly new, which the bitset says without reading the array
 *
 * The zones are only a guess at what is quickest. Any number is played rightly in any of them.
 * From the top down: chains_advance plays batches, a batch plays chains, and a chain plays turns.
 */
#pragma once

#include "day15/rules/game.h"

/* A zone ends at the turn divided by its share. */
enum { HOT_SHARE = 128, WARM_SHARE = 16, CACHE_LINE = 64 };

/* The first member of such a back end's state. */
typedef struct chains {
    game game;
    uint64_t *seen;      /* the filter: a number whose bit is clear is new, in any zone */
    uint32_t *last_turn; /* by number, or 0 if it is new; for at least the hot and warm numbers */
} chains;

/* The back end defines these, for numbers of any size. `bit_for` says which bit of `seen` is a
 * number's, and `prefetch_entry` starts to fetch the place where its turn belongs. `add` stores the
 * turn of a number whose bit was clear, and `replace` that of any other. Both answer as `exchange`
 * does. */
LB_INLINE uint32_t bit_for(const void *state, uint32_t number);
LB_INLINE void prefetch_entry(void *state, uint32_t number);
LB_INLINE int64_t add(void *state, uint32_t number, uint32_t turn);
LB_INLINE int64_t replace(void *state, uint32_t number, uint32_t turn);

static inline uint64_t bitset_bytes(uint64_t bits) {
    return (uint64_t)lb_round_up((int64_t)(bits / 8 + 1), CACHE_LINE);
}

/* The lookup that game.h asks for. It suits any number, and is shaped for a cold one. The entry
 * will be written whatever the bitset says, so it is prefetched first and the two fetches overlap.
 */
LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    chains *self = state;
    uint32_t index = bit_for(state, number);
    uint64_t *seen = &self->seen[index / 64];
    uint64_t bit = UINT64_C(1) << index % 64;
    prefetch_entry(state, number);
    if (__builtin_expect(*seen & bit, false)) return replace(state, number, turn);
    *seen |= bit;
    return add(state, number, turn);
}

/* A cache that is shared with other cores soon evicts a line that lies unused. The game comes back
 * to a line of the warm zone or the bitset too seldom to hold it there, but a prefetch counts as a
 * use. So each chain of a batch prefetches the next few lines of both, whatever its own numbers
 * are, and the next batch starts again from their first lines. */
enum {
    ARRAY_LINES = 6,       /* for each chain */
    BITSET_LINES = 3,      /* the bitset in use is half the size of the hot and warm zones */
    LONGEST_BATCH = 15000, /* chains; with more, the first lines would be evicted before its end */
    SMALL_BATCH = 2000,    /* chains; with fewer, the data stays in cache unaided */
};

/* A CPU with a cache to itself does better without. docs/day15.md shows how to measure that. */
#ifndef PREFETCH_ZONES
#define PREFETCH_ZONES 1
#endif

/* Enough chains to prefetch the hot and warm zones once, or else as much of them as can be kept. */
LB_INLINE uint64_t chains_in_batch(uint64_t turn) {
    uint64_t warm_bytes = turn / WARM_SHARE * sizeof(uint32_t);
    return LB_MIN(warm_bytes / (ARRAY_LINES * CACHE_LINE) + 1, LONGEST_BATCH);
}

LB_INLINE void prefetch_lines(const void *region, uint64_t chain, uint64_t lines) {
    for (uint64_t i = 0; i < lines; i++)
        __builtin_prefetch((const char *)region + (chain * lines + i) * CACHE_LINE);
}

/* Where the game stands during a batch: a local copy, which the compiler keeps in registers. */
typedef struct position {
    uint64_t turn;      /* the last one completed */
    uint64_t number;    /* the one due next */
    uint64_t last_zero; /* stands in for last_turn[0], so that a chain starts with no read */
} position;

/* Plays a hot or warm number straight from the array, without the bitset. If the number is new
 * after all, it plays nothing and gives false: `exchange` must take it, to set its bit. */
LB_INLINE bool play_if_seen(uint32_t *last_turn, position *at) {
    uint32_t before = last_turn[at->number];
    if (__builtin_expect(before == 0, false)) return false;
    at->turn++;
    last_turn[at->number] = (uint32_t)at->turn;
    at->number = at->turn - before;
    return true;
}

/* play_chain checks the turn only in its loops, so each of its four parts may play one too many. */
enum { OVERSHOOT = 4 };

/* Plays to the end of a chain, or until it falls back among the hot numbers, which are those below
 * `hot`; the next call then goes on with it. Gives false if memory ran out. */
LB_INLINE bool play_chain(chains *self, position *at, uint64_t hot, uint64_t stop) {
    /* The 0 that starts the chain. */
    if (__builtin_expect(at->number == 0, true)) {
        at->turn++;
        at->number = at->turn - at->last_zero;
        at->last_zero = at->turn;
    }
    /* Hot numbers, usually several. */
    while (at->number < hot) {
        if (!play_if_seen(self->last_turn, at)) break;
        if (at->turn >= stop) break;
    }
    /* At most one warm number, since the next is likely to be cold. */
    uint64_t warm = hot * (HOT_SHARE / WARM_SHARE);
    if (at->number < warm) play_if_seen(self->last_turn, at);
    /* Cold numbers, and any that the parts above left. Usually the first is new. */
    do {
        int64_t before = exchange(self, (uint32_t)at->number, (uint32_t)at->turn + 1);
        if (before == TABLE_FULL) return false;
        at->turn++;
        at->number = before ? at->turn - (uint64_t)before : 0;
        if (before == 0) break;
    } while (at->number >= hot && at->turn < stop);
    return true;
}

/* Plays a batch of chains, or parts of chains, with the zones fixed as they are at its start. It is
 * not inlined, so that it has all the registers to itself. */
__attribute__((noinline)) static lb_status play_batch(chains *self, uint64_t stop) {
    position at = {
        .turn = self->game.turn,
        .number = self->game.next,
        .last_zero = self->last_turn[0],
    };
    const uint64_t start = at.turn;
    const uint64_t batch = chains_in_batch(start);
    bool has_memory = true;
    for (uint64_t chain = 0; has_memory && chain < batch && at.turn < stop; chain++) {
        if (PREFETCH_ZONES && __builtin_expect(batch >= SMALL_BATCH, true)) {
            prefetch_lines(self->last_turn, chain, ARRAY_LINES);
            prefetch_lines(self->seen, chain, BITSET_LINES);
        }
        has_memory = play_chain(self, &at, start / HOT_SHARE, stop);
    }
    self->last_turn[0] = (uint32_t)at.last_zero;
    self->game.turn = (uint32_t)at.turn;
    self->game.next = (uint32_t)at.number;
    return has_memory ? LB_OK : LB_NO_MEMORY;
}

/* Chains need the starting numbers to be over and a 0 to have been spoken, and they do not report
 * their numbers. So game.h's plain loop plays the opening, every turn if the caller wants `spoken`,
 * and the last few, whose final number is the result. */
static inline lb_status chains_advance(void *state, uint64_t steps, uint32_t *spoken) {
    enum { PLAIN_TURNS = 32 };
    chains *self = state;
    uint64_t end = self->game.turn + steps;
    /* Even a batch that overshoots must leave the plain loop one turn. */
    uint64_t batch_stop = end - OVERSHOOT - 1;

    while (!spoken && self->game.turn + (uint64_t)PLAIN_TURNS < end) {
        bool has_opened = self->game.turn >= self->game.input->count;
        bool can_chain = has_opened && self->last_turn[0] != 0;
        lb_status status =
            can_chain ? play_batch(self, batch_stop) : game_advance(self, PLAIN_TURNS, NULL);
        if (status != LB_OK) return status;
    }
    return game_advance(self, end - self->game.turn, spoken);
}

/* For the descriptor of a back end that defines `estimate`, `create` and `destroy`. */
#define CHAINS_OPERATIONS                                                                          \
    .size = sizeof(lb_backend), .puzzle = LB_DAY15, .estimate = estimate, .create = create,        \
    .advance = chains_advance, .result = game_result, .destroy = destroy, .family = "chains",      \
    .traits = LB_FOR_LONG_JOBS | LB_PREFETCHES
