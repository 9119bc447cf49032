/* The games on which solvers go wrong. */
#include <inttypes.h>

#include "day15/problem/parts.h"

enum { MANY_STARTS = 3000 };

static void add_many_starts(FILE *file, uint64_t *random) {
    for (int left = MANY_STARTS; left > 0; left--) {
        int64_t number = lb_random_between(random, 0, 4000);
        fprintf(file, "%" PRId64 "%c", number, left > 1 ? ',' : '\n');
    }
}

/* Neighbouring large numbers crowd whatever holds them by range or by remainder. */
static void add_crowded_starts(FILE *file, uint64_t *random) {
    (void)random;
    for (int i = 0; i < MANY_STARTS; i++) {
        int number = 2000 + i % 2900 * 3; /* the last hundred repeat the first */
        fprintf(file, "%d%c", number, i + 1 < MANY_STARTS ? ',' : '\n');
    }
}

const lb_edge_case DAY15_EDGE_CASES[] = {
    {.name = "the example", .last = 2020, .text = "0,3,6\n"},
    {.name = "one turn", .last = 1, .text = "7\n"},
    {.name = "a single zero", .last = 2020, .text = "0\n"},
    {.name = "no zero among the starts", .last = 2020, .text = "3,1,2\n"},
    {.name = "fewer turns than starts", .last = 3, .text = "9,4,4,0,2\n"},
    {.name = "repeated starts", .last = 2020, .text = "5,2,5,2,5\n"},
    {.name = "the last start repeats the first", .last = 2020, .text = "0,3,6,0\n"},
    {.name = "three-digit starts", .last = 2020, .text = "100,999,256,255\n"},
    {.name = "a game that never says zero", .last = 3000, .text = "1,1\n"},
    {.name = "a period of 42",
     .last = 3000,
     .text = "37,42,7,42,2,5,22,42,4,11,42,3,21,42,3,3,1,25,38,42,6,25,4,14,42,5,20,42,3,13,42,3,"
             "3,1,17,36,42,6,17,4,17,2\n"},
    {.name = "starts around the turn count", .last = 2020, .text = "2021,2020,2019,2020\n"},
    {.name = "a large start, repeated", .last = 100000, .text = "70000,70000\n"},
    {.name = "the largest start", .last = 2020, .text = "4294967295,0,4294967295\n"},
    {.name = "large starts that the game says again",
     .last = 1500000,
     .text = "140000,300000,131072,65536,0,1\n"},
    {.name = "thousands of starts", .last = 20000, .write = add_many_starts},
    {.name = "crowded large starts", .last = 12000, .write = add_crowded_starts},
    {.name = "thousands of starts, with an allocation refused",
     .last = 20000,
     .write = add_many_starts,
     .traits = LB_REFUSALS},
    {.name = "crowded large starts, with an allocation refused",
     .last = 12000,
     .write = add_crowded_starts,
     .traits = LB_REFUSALS},
    /* Turns kept in 24 bits change even the last number of this game. */
    {.name = "the puzzle's real size",
     .last = 30000000,
     .text = "0,3,6\n",
     .traits = LB_FULL_SIZE | LB_HEAVY},
    {0},
};

uint64_t day15_random_case(FILE *file, uint64_t *random) {
    static const uint32_t ceilings[] = {3, 20, 20, 1000, 300000, UINT32_MAX};
    int64_t most_turns = INT64_C(1) << lb_random_between(random, 3, 19);
    uint64_t last = (uint64_t)lb_random_between(random, 1, most_turns);
    for (int64_t left = lb_random_between(random, 1, 12); left > 0; left--) {
        uint32_t ceiling = ceilings[lb_random(random) % LB_COUNT(ceilings)];
        int64_t number = lb_random_between(random, 0, ceiling);
        fprintf(file, "%" PRId64 "%c", number, left > 1 ? ',' : '\n');
    }
    return last;
}
