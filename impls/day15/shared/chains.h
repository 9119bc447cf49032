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

#include "day15/shared/game.h"

enum { HOT_SHARE = 128, WARM_SHARE = 16, CACHE_LINE = 64 };

/* The first member of such a back end's state. */
typedef struct chains {
    game game;
    uint64_t *seen;
    uint32_t *last_turn;
    uint64_t array_size; /* of last_turn: at least the warm numbers */
} chains;

/* What the back end supplies, for numbers of any size. Each gives false or NULL if memory ran out.
 * One stores the turn of a new number, and the other finds where that of a seen one is stored. */
typedef bool add_function(void *state, uint32_t number, uint32_t turn);
typedef uint32_t *find_function(void *state, uint32_t number);

static inline uint64_t bitset_bytes(uint64_t turns) {
    return (uint64_t)lb_round_up((int64_t)(turns / 8 + 1), CACHE_LINE);
}

LB_INLINE int64_t chains_exchange(chains *self, add_function *add, find_function *find,
                                  uint32_t number, uint32_t turn) {
    uint64_t bit = UINT64_C(1) << number % 64;
    if (__builtin_expect(!(self->seen[number / 64] & bit), true)) {
        self->seen[number / 64] |= bit;
        return add(self, number, turn) ? 0 : TABLE_FULL;
    }
    uint32_t *stored = find(self, number);
    if (!stored) return TABLE_FULL;
    uint32_t before = *stored;
    *stored = turn;
    return before;
}

/* A cache that is shared with other cores soon drops a line that lies unused, and the game comes
 * back to a line of the warm zone or the bitset too seldom to hold it. So each chain also touches
 * the next few lines of both, round and round, as many as can be kept that way. */
LB_INLINE void keep_in_cache(const void *region, uint64_t bytes, int lines, uint64_t *cursor) {
    enum { CHAINS_A_ROUND = 20000 };
    uint64_t stride = (uint64_t)lines * CACHE_LINE;
    if (*cursor + stride > bytes || *cursor >= CHAINS_A_ROUND * stride) *cursor = 0;
    for (int i = 0; i < lines; i++, *cursor += CACHE_LINE)
        __builtin_prefetch((const char *)region + *cursor);
}

/* Plays one turn straight from the array, unless that has nothing for the number. */
LB_INLINE bool climb(uint32_t *last_turn, uint64_t *number, uint64_t *turn) {
    uint32_t before = last_turn[*number];
    if (__builtin_expect(before == 0, false)) return false;
    last_turn[*number] = (uint32_t)++ * turn;
    *number = *turn - before;
    return true;
}

/* Plays up to turn `stop`, but does not note what was spoken on it. */
LB_INLINE lb_status play_chains(chains *self, add_function *add, find_function *find,
                                uint64_t stop) {
    /* Until then, the game itself keeps all that it uses in cache. */
    enum { FIRST_TURN_TO_TEND = 1 << 21 };
    uint32_t *last_turn = self->last_turn;
    uint64_t turn = self->game.turn, number = self->game.next, in_array = 0, in_bitset = 0;
    int64_t before = 0;

    while (turn < stop && before != TABLE_FULL) {
        uint64_t hot = turn / HOT_SHARE, warm = turn / WARM_SHARE;
        if (turn >= FIRST_TURN_TO_TEND) {
            keep_in_cache(last_turn, warm * sizeof *last_turn, 4, &in_array);
            keep_in_cache(self->seen, turn / 8, 2, &in_bitset);
        }

        while (number < hot && turn < stop && climb(last_turn, &number, &turn)) {
        }
        if (number < warm && turn < stop) climb(last_turn, &number, &turn);

        while (turn < stop) {
            /* Whether the number is new or not, its line is about to be written. */
            __builtin_prefetch(&last_turn[number < self->array_size ? number : 0], 1);
            before = chains_exchange(self, add, find, (uint32_t)number, (uint32_t)turn + 1);
            if (before == TABLE_FULL) break;
            turn++;
            number = before ? turn - (uint64_t)before : 0;
            if (!before || number < hot) break;
        }
    }
    self->game.turn = (uint32_t)turn;
    self->game.next = (uint32_t)number;
    return before == TABLE_FULL ? LB_NO_MEMORY : LB_OK;
}

/* Turns whose numbers are wanted, which the last always is, are played one by one. */
LB_INLINE lb_status chains_play(chains *self, add_function *add, find_function *find,
                                exchange_function *exchange, uint64_t steps, uint32_t *spoken) {
    lb_status status = game_open(&self->game, exchange, &steps, &spoken);
    if (status == LB_OK && !spoken && steps > 1) {
        status = play_chains(self, add, find, self->game.turn + steps - 1);
        steps = 1;
    }
    return status == LB_OK ? game_play(&self->game, exchange, steps, spoken) : status;
}
