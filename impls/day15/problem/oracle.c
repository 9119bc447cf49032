/* Day 15, solved plainly. */
#include <stdlib.h>

#include "day15/problem/parts.h"

/* The number that follows `turn`, found by looking back. */
static uint64_t age_by_search(const uint64_t *spoken, uint64_t turn) {
    for (uint64_t earlier = turn - 1; earlier >= 1; earlier--) {
        if (spoken[earlier] == spoken[turn]) return turn - earlier;
    }
    return 0;
}

void day15_oracle(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints) {
    (void)prints;
    uint32_t *turn_of = lb_must_have(calloc(last, sizeof *turn_of));
    for (uint64_t turn = 1; turn <= last; turn++) {
        uint64_t previous = values[turn - 1];
        if (turn <= input->count) {
            values[turn] = input->numbers[turn - 1];
        } else if (turn == input->count + 1) {
            values[turn] = age_by_search(values, turn - 1);
        } else if (turn_of[previous] != 0) {
            values[turn] = turn - 1 - turn_of[previous];
        }
        if (turn > 1 && previous < last) turn_of[previous] = (uint32_t)(turn - 1);
    }
    free(turn_of);
}
