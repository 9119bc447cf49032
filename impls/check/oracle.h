/* Both puzzles, solved plainly. The oracle shares no code with the back ends, so that a mistake of
 * theirs can't be its mistake too. */
#pragma once

#include "layoutbench.h"

/* What the oracle saw on a day: the count, and a hash of the set of black tiles. */
typedef struct lb_floor_print {
    uint64_t count, hash;
} lb_floor_print;

/* The same in whatever order the tiles come. */
lb_floor_print lb_floor_print_of(const lb_tile *tiles, size_t count);

/* The numbers of turns 1 to `turns`, or the prints of days 0 to `days`. The caller frees them.
 * NULL means that memory ran out. */
uint32_t *lb_oracle_game(const lb_input *input, size_t turns);
lb_floor_print *lb_oracle_floor(const lb_input *input, size_t days);
