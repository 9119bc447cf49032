/* Plays Day 15 a chain at a time, for back ends that have an array and a bitset of numbers seen.
 *
 * A chain starts at 0, climbs through about eight numbers and ends at a new one. The next chain
 * depends on it only through its length. So if the CPU guesses where a chain ends, it starts on the
 * next while the last reads are still on their way, and the loops here are shaped to let it guess.
 *
 * What happens to a number depends on its size next to the turn, whatever the start:
 *
 *     below turn / 128    hot     nearly always seen, and so is the next number
 *     below turn / 16     warm    mostly seen, but the next number is mostly new
 *     the rest            cold    mostly new, which the bitset says without reading the array
 */
#pragma once

#include "day15/rules/game.h"

enum { HOT_SHARE = 128, WARM_SHARE = 16, CACHE_LINE = 64 };

/* The first member of such a back end's state. */
typedef struct chains {
    game game;
    uint64_t *seen;
    uint32_t *last_turn; /* for at least the hot and warm numbers */
} chains;

/* The back end defines these, for numbers of any size. `add` stores the turn of a new number, and
 * `find` says where that of a seen one is stored; they give false and NULL if memory ran out. */
LB_INLINE void fetch_early(void *state, uint32_t number);
LB_INLINE bool add(void *state, uint32_t number, uint32_t turn);
LB_INLINE uint32_t *find(void *state, uint32_t number);

static inline uint64_t bitset_bytes(uint64_t turns) {
    return (uint64_t)lb_round_up((int64_t)(turns / 8 + 1), CACHE_LINE);
}

LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    uint64_t *seen = &((chains *)state)->seen[number / 64], bit = UINT64_C(1) << number % 64;
    fetch_early(state, number);
    if (__builtin_expect(!(*seen & bit), true)) {
        *seen |= bit;
        return add(state, number, turn) ? 0 : TABLE_FULL;
    }
    uint32_t *stored = find(state, number);
    if (!stored) return TABLE_FULL;
    uint32_t before = *stored;
    *stored = turn;
    return before;
}

/* A cache that is shared with other cores soon drops a line that lies unused, and the game comes
 * back to a line of the warm zone or the bitset too seldom to hold it. So each chain also touches
 * the next few lines of both, and a round of chains touches as many as can be kept that way. */
enum { ARRAY_LINES = 6, BITSET_LINES = 3, LONGEST_ROUND = 15000, SHORTEST_TENDED_ROUND = 2000 };

LB_INLINE uint64_t chains_in_round(uint64_t turn) {
    uint64_t warm_bytes = turn / WARM_SHARE * sizeof(uint32_t);
    return LB_MIN(warm_bytes / (ARRAY_LINES * CACHE_LINE) + 1, LONGEST_ROUND);
}

LB_INLINE void keep_in_cache(const void *region, uint64_t chain, uint64_t lines) {
    for (uint64_t i = 0; i < lines; i++)
        __builtin_prefetch((const char *)region + (chain * lines + i) * CACHE_LINE);
}

/* Where the game stands. These live in registers. */
typedef struct position {
    uint64_t turn, number; /* the last turn completed, and the number due next */
    uint64_t last_zero;    /* so that starting a chain reads nothing that the last one may write */
} position;

/* Plays one turn straight from the array, unless that has nothing for the number. */
LB_INLINE bool climb(uint32_t *last_turn, position *at) {
    uint32_t before = last_turn[at->number];
    if (__builtin_expect(before == 0, false)) return false;
    last_turn[at->number] = (uint32_t)++at->turn;
    at->number = at->turn - before;
    return true;
}

/* Plays to the end of a chain, or until it falls back among the hot numbers. It checks the turn
 * only where it loops, and so may play up to OVERSHOOT turns past `stop`. */
enum { OVERSHOOT = 4 };

LB_INLINE bool play_chain(chains *self, position *at, uint64_t hot, uint64_t stop) {
    if (__builtin_expect(at->number == 0, true)) {
        at->number = ++at->turn - at->last_zero;
        at->last_zero = at->turn;
    }
    while (at->number < hot && climb(self->last_turn, at) && at->turn < stop) {
    }
    if (at->number < hot * (HOT_SHARE / WARM_SHARE)) climb(self->last_turn, at);

    do {
        int64_t before = exchange(self, (uint32_t)at->number, (uint32_t)at->turn + 1);
        if (before == TABLE_FULL) return false;
        at->turn++;
        at->number = before ? at->turn - (uint64_t)before : 0;
        if (before == 0) break;
    } while (at->number >= hot && at->turn < stop);
    return true;
}

/* Not inlined, so that it has all the registers to itself. */
__attribute__((noinline)) static lb_status play_round(chains *self, uint64_t stop) {
    position at = {self->game.turn, self->game.next, self->last_turn[0]};
    const uint64_t start = at.turn, round = chains_in_round(start);
    bool has_memory = true;
    for (uint64_t chain = 0; has_memory && chain < round && at.turn < stop; chain++) {
        /* Early on, the game itself keeps all that it uses in cache. */
        if (__builtin_expect(round >= SHORTEST_TENDED_ROUND, true)) {
            keep_in_cache(self->last_turn, chain, ARRAY_LINES);
            keep_in_cache(self->seen, chain, BITSET_LINES);
        }
        has_memory = play_chain(self, &at, start / HOT_SHARE, stop);
    }
    self->last_turn[0] = (uint32_t)at.last_zero;
    self->game.turn = (uint32_t)at.turn;
    self->game.next = (uint32_t)at.number;
    return has_memory ? LB_OK : LB_NO_MEMORY;
}

/* Turns are played one by one until a 0 has been spoken, and wherever their numbers are wanted,
 * which the last always is. */
static inline lb_status chains_advance(void *state, uint64_t steps, uint32_t *spoken) {
    enum { OPENING_PIECE = 32 };
    chains *self = state;
    uint64_t end = self->game.turn + steps;
    lb_status status = LB_OK;

    while (!spoken && status == LB_OK && self->game.turn + (uint64_t)OPENING_PIECE < end) {
        bool can_chain = self->game.turn >= self->game.input->count && self->last_turn[0] != 0;
        status = can_chain ? play_round(self, end - OVERSHOOT - 1)
                           : game_advance(self, OPENING_PIECE, NULL);
    }
    return status == LB_OK ? game_advance(self, end - self->game.turn, spoken) : status;
}
