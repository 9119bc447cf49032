/* The rules of Day 15. A back end supplies only the table: on which turn was each number last
 * spoken? Everything here is inlined, so a turn costs no call. */
#pragma once

#include "layoutbench.h"
#include "support/util.h"

/* The first member of every Day 15 state. */
typedef struct game {
    lb_allocator *memory;
    const lb_input *input;
    uint32_t last;   /* the final turn; no number that play produces is this large */
    uint32_t turn;   /* the last one completed */
    uint32_t spoken; /* on that turn */
    uint32_t next;   /* what the rule says after it */
} game;

/* The back end defines this. It records that `number` is spoken on `turn`, and gives the turn on
 * which it was spoken before, or 0, or TABLE_FULL if memory ran out. */
LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn);
enum { TABLE_FULL = -1 };

/* The exchange of one entry of an array. */
LB_INLINE uint32_t exchange_entry(uint32_t *entry, uint32_t turn) {
    uint32_t before = *entry;
    *entry = turn;
    return before;
}

/* Allocates a zeroed state of `size` bytes that begins with a game. */
static inline void *game_create(size_t size, const lb_input *input, const lb_options *options,
                                lb_allocator *memory) {
    game *self = memory->allocate(memory, size);
    if (self) *self = (game){.memory = memory, .input = input, .last = (uint32_t)options->last};
    return self;
}

static inline lb_answer game_result(const void *state) {
    const game *self = state;
    return (lb_answer){.at = self->turn, .value = self->spoken};
}

static inline uint32_t age_of_last_start(const lb_input *input) {
    const uint32_t *last = &input->numbers[input->count - 1];
    for (uint32_t age = 1; age < input->count; age++) {
        if (*(last - age) == *last) return age;
    }
    return 0;
}

/* Speaks that many of the starting numbers. One that is too large for play ever to say again stays
 * out of the table, so that the table need not be as large as that. This is not inlined, which
 * keeps it out of the way of the main loop. */
__attribute__((noinline)) static lb_status game_open(game *self, uint64_t steps, uint32_t *spoken) {
    for (; steps > 0; steps--) {
        uint32_t number = self->input->numbers[self->turn];
        if (number < self->last) {
            if (exchange(self, number, self->turn + 1) == TABLE_FULL) return LB_NO_MEMORY;
        }
        self->spoken = number;
        if (spoken) *spoken++ = number;
        self->turn++;
        if (self->turn == self->input->count) self->next = age_of_last_start(self->input);
    }
    return LB_OK;
}

/* Plays turns by the rule. It works on local copies, which the compiler can keep in registers. */
LB_INLINE lb_status game_play(game *self, uint64_t steps, uint32_t *spoken) {
    lb_status status = LB_OK;
    uint32_t turn = self->turn;
    uint32_t number = self->spoken;
    uint32_t next = self->next;
    uint32_t stop = turn + (uint32_t)steps;
    while (turn != stop) {
        int64_t before = exchange(self, next, turn + 1);
        if (before == TABLE_FULL) {
            status = LB_NO_MEMORY;
            break;
        }
        turn++;
        number = next;
        next = before ? turn - (uint32_t)before : 0;
        if (spoken) *spoken++ = number;
    }
    self->turn = turn;
    self->spoken = number;
    self->next = next;
    return status;
}

static inline lb_status game_advance(void *state, uint64_t steps, uint32_t *spoken) {
    game *self = state;
    if (self->turn < self->input->count) {
        uint64_t starts = LB_MIN(steps, self->input->count - self->turn);
        lb_status status = game_open(self, starts, spoken);
        if (status != LB_OK) return status;
        steps -= starts;
        if (spoken) spoken += starts;
    }
    /* Each call is inlined, so the usual loop has no test for `spoken`. */
    return spoken ? game_play(self, steps, spoken) : game_play(self, steps, NULL);
}
