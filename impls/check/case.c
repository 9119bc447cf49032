/* Building and freeing a case. */
#include <stdio.h>
#include <stdlib.h>

#include "check/check.h"

void *lb_must_have(void *block) {
    if (!block) {
        fputs("layoutbench: out of memory while checking\n", stderr);
        abort();
    }
    return block;
}

/* Doubles the array whenever the count reaches a power of two. */
static void *with_room(const void *items, size_t count, size_t item_size) {
    if (count & (count - 1)) return (void *)items;
    return lb_must_have(realloc((void *)items, (count ? 2 * count : 1) * item_size));
}

void lb_case_add_number(lb_case *test, uint32_t number) {
    uint32_t *numbers = with_room(test->input.numbers, test->input.count, sizeof number);
    numbers[test->input.count++] = number;
    test->input.numbers = numbers;
}

void lb_case_add_flip(lb_case *test, lb_tile tile) {
    lb_tile *flips = with_room(test->input.flips, test->input.count, sizeof tile);
    flips[test->input.count++] = tile;
    test->input.flips = flips;
}

void lb_case_free(lb_case *test) {
    free((void *)test->input.numbers);
    free((void *)test->input.flips);
    free(test->spoken);
    free(test->prints);
    *test = (lb_case){0};
}
