/* The flat array, behind a bitset of the numbers seen so far.
 *
 * Most large numbers are new. The bitset is a 32nd of the array's size and says so from cache, so
 * the array is only written, and the next turn need not wait for a write.
 */
#include "day15/rules/game.h"

/* Below this the array is in cache too, and the bitset would only add work. */
enum { SMALL_NUMBERS = 1 << 16 };

typedef struct filtered_array {
    game game;
    uint32_t *last_turn; /* follows the bitset, in the same block */
    uint64_t seen[];
} filtered_array;

LB_INLINE int64_t exchange(void *state, uint32_t number, uint32_t turn) {
    filtered_array *self = state;
    /* Every new number leads here, so the CPU can predict this branch and go on ahead. */
    if (number == 0) return exchange_entry(&self->last_turn[0], turn);

    uint64_t bit = UINT64_C(1) << number % 64;
    if (number < SMALL_NUMBERS || self->seen[number / 64] & bit)
        return exchange_entry(&self->last_turn[number], turn);
    self->seen[number / 64] |= bit;
    self->last_turn[number] = turn;
    return 0;
}

static uint64_t bitset_words(uint64_t turns) {
    return turns / 64 + 1;
}

static uint64_t bytes_for(uint64_t turns) {
    return sizeof(filtered_array) + bitset_words(turns) * sizeof(uint64_t) +
           turns * sizeof(uint32_t);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    return bytes_for(options->last);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    filtered_array *self = game_create(bytes_for(options->last), input, options, memory);
    if (!self) return LB_NO_MEMORY;
    self->last_turn = (uint32_t *)(self->seen + bitset_words(options->last));
    *state = self;
    return LB_OK;
}

static void destroy(void *state) {
    filtered_array *self = state;
    self->game.memory->release(self->game.memory, self, bytes_for(self->game.last));
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "filtered",
    .summary = "the flat array behind a bitset of the numbers seen",
    .puzzle = LB_DAY15,
    .estimate = estimate,
    .create = create,
    .advance = game_advance,
    .result = game_result,
    .destroy = destroy,
    .builds_on = "flat",
    .change = "asks a bitset whether a large number is new before it reads the array",
    .colour = 0x832db6,
};
