/* The games on which solvers go wrong. */
#include <inttypes.h>

#include "day15/problem/parts.h"

static void add_many_starts(FILE *file, uint64_t *random) {
    for (int left = 3000; left > 0; left--)
        fprintf(file, "%" PRId64 "%c", lb_random_between(random, 0, 4000), left > 1 ? ',' : '\n');
}

/* Neighbouring large numbers crowd whatever holds them by range or by remainder. */
static void add_crowded_starts(FILE *file, uint64_t *random) {
    (void)random;
    for (int i = 0; i < 3000; i++)
        fprintf(file, "%d%c", 2000 + i % 2900 * 3, i < 2999 ? ',' : '\n');
}

const lb_edge_case DAY15_EDGE_CASES[] = {
    {"the example", 2020, .text = "0,3,6\n"},
    {"one turn", 1, .text = "7\n"},
    {"a single zero", 2020, .text = "0\n"},
    {"no zero among the starts", 2020, .text = "3,1,2\n"},
    {"fewer turns than starts", 3, .text = "9,4,4,0,2\n"},
    {"repeated starts", 2020, .text = "5,2,5,2,5\n"},
    {"the last start repeats the first", 2020, .text = "0,3,6,0\n"},
    {"three-digit starts", 2020, .text = "100,999,256,255\n"},
    {"a game that never says zero", 3000, .text = "1,1\n"},
    {"a period of 42", 3000,
     .text = "37,42,7,42,2,5,22,42,4,11,42,3,21,42,3,3,1,25,38,42,6,25,4,14,42,5,20,42,3,13,42,3,"
             "3,1,17,36,42,6,17,4,17,2\n"},
    {"starts around the turn count", 2020, .text = "2021,2020,2019,2020\n"},
    {"a large start, repeated", 100000, .text = "70000,70000\n"},
    {"the largest start", 2020, .text = "4294967295,0,4294967295\n"},
    {"large starts that the game says again", 1500000, .text = "140000,300000,131072,65536,0,1\n"},
    {"thousands of starts", 20000, .write = add_many_starts},
    {"crowded large starts", 12000, .write = add_crowded_starts},
    {"thousands of starts, with an allocation refused", 20000, .write = add_many_starts,
     LB_REFUSALS},
    {"crowded large starts, with an allocation refused", 12000, .write = add_crowded_starts,
     LB_REFUSALS},
    /* Turns kept in 24 bits change even the last number of this game. */
    {"the puzzle's real size", 30000000, "0,3,6\n", .traits = LB_FULL_SIZE | LB_HEAVY},
    {0},
};

uint64_t day15_random_case(FILE *file, uint64_t *random) {
    static const uint32_t ceilings[] = {3, 20, 20, 1000, 300000, UINT32_MAX};
    int64_t most_turns = INT64_C(1) << lb_random_between(random, 3, 19);
    uint64_t last = (uint64_t)lb_random_between(random, 1, most_turns);
    for (int64_t left = lb_random_between(random, 1, 12); left > 0; left--) {
        uint32_t ceiling = ceilings[lb_random(random) % LB_COUNT(ceilings)];
        fprintf(file, "%" PRId64 "%c", lb_random_between(random, 0, ceiling),
                left > 1 ? ',' : '\n');
    }
    return last;
}
