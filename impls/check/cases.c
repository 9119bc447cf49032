/* The inputs on which solvers go wrong. */
#include <stdio.h>

#include "check/check.h"
#include "support/hex.h"

typedef struct game_case {
    const char *name;
    uint64_t turns;
    size_t count;
    uint32_t numbers[42];
} game_case;

static const game_case GAMES[] = {
    {"the example", 2020, 3, {0, 3, 6}},
    {"one turn", 1, 1, {7}},
    {"a single zero", 2020, 1, {0}},
    {"no zero among the starts", 2020, 3, {3, 1, 2}},
    {"fewer turns than starts", 3, 5, {9, 4, 4, 0, 2}},
    {"repeated starts", 2020, 5, {5, 2, 5, 2, 5}},
    {"the last start repeats the first", 2020, 4, {0, 3, 6, 0}},
    {"three-digit starts", 2020, 4, {100, 999, 256, 255}},
    {"a game that never says zero", 3000, 2, {1, 1}},
    {"a period of 42", 3000, 42, {37, 42, 7,  42, 2,  5,  22, 42, 4,  11, 42, 3, 21, 42,
                                  3,  3,  1,  25, 38, 42, 6,  25, 4,  14, 42, 5, 20, 42,
                                  3,  13, 42, 3,  3,  1,  17, 36, 42, 6,  17, 4, 17, 2}},
    {"starts around the turn count", 2020, 4, {2021, 2020, 2019, 2020}},
    {"a large start, repeated", 100000, 2, {70000, 70000}},
    {"the largest start", 2020, 3, {UINT32_MAX, 0, UINT32_MAX}},
    {"large starts that the game says again", 1500000, 6, {140000, 300000, 131072, 65536, 0, 1}},
};

static void add_many_starts(lb_case *test, uint64_t *random) {
    for (uint32_t i = 0; i < 3000; i++)
        lb_case_add_number(test, (uint32_t)lb_random_between(random, 0, 4000));
}

/* Neighbouring large numbers crowd whatever holds them by range or by remainder. */
static void add_crowded_starts(lb_case *test, uint64_t *random) {
    (void)random;
    for (uint32_t i = 0; i < 3000; i++) lb_case_add_number(test, 2000 + i % 2900 * 3);
}

static void add_pair(lb_case *test, lb_tile at, int direction) {
    lb_case_add_flip(test, at);
    lb_case_add_flip(test, lb_neighbour(at, direction));
}

/* Three tiles that repeat every second day. */
static void add_blinker(lb_case *test, lb_tile at) {
    lb_case_add_flip(test, (lb_tile){at.q + 2, at.r});
    lb_case_add_flip(test, (lb_tile){at.q + 1, at.r + 2});
    lb_case_add_flip(test, (lb_tile){at.q, at.r + 1});
}

static void add_patch(lb_case *test, uint64_t *random, lb_tile at, int width, int height,
                      int flips) {
    for (int i = 0; i < flips; i++) {
        int32_t q = (int32_t)lb_random_between(random, 0, width - 1);
        int32_t r = (int32_t)lb_random_between(random, 0, height - 1);
        lb_case_add_flip(test, (lb_tile){at.q + q, at.r + r});
    }
}

/* A straight line grows a full tile a day to both sides, for as many days as it is long. */
static void add_line(lb_case *test, lb_tile tile, int direction, int length) {
    for (int i = 0; i < length; i++, tile = lb_neighbour(tile, direction))
        lb_case_add_flip(test, tile);
}

static void add_three_lines(lb_case *test, uint64_t *random) {
    (void)random;
    add_line(test, (lb_tile){-20, -60}, LB_E, 45);
    add_line(test, (lb_tile){-100, 20}, LB_SE, 45);
    add_line(test, (lb_tile){100, 20}, LB_SW, 45);
}

static void add_long_row(lb_case *test, uint64_t *random) {
    (void)random;
    add_line(test, (lb_tile){0, 0}, LB_E, 140);
}

static void add_long_columns(lb_case *test, uint64_t *random) {
    (void)random;
    add_line(test, (lb_tile){0, 0}, LB_SE, 140);
    add_line(test, (lb_tile){127, 0}, LB_SE, 140);
}

static void add_lobby(lb_case *test, uint64_t *random) {
    add_patch(test, random, (lb_tile){-14, -14}, 29, 29, 500);
}

static void add_lone_tile(lb_case *test, uint64_t *random) {
    add_patch(test, random, (lb_tile){1, -2}, 1, 1, 3);
}

static void add_cancelled_flips(lb_case *test, uint64_t *random) {
    add_patch(test, random, (lb_tile){-3, 1}, 1, 1, 4);
}

static void add_small_blinker(lb_case *test, uint64_t *random) {
    (void)random;
    add_blinker(test, (lb_tile){-1, -1});
}

static void add_far_pair(lb_case *test, uint64_t *random) {
    (void)random;
    add_pair(test, (lb_tile){-70, -130}, LB_SW);
}

static void add_word_edges(lb_case *test, uint64_t *random) {
    for (int32_t edge = -256; edge <= 256; edge += 64)
        add_patch(test, random, (lb_tile){edge - 2, edge / 2 - 2}, 4, 4, 9);
}

static void add_distant_pairs(lb_case *test, uint64_t *random) {
    (void)random;
    add_pair(test, (lb_tile){0, 0}, LB_E);
    add_pair(test, (lb_tile){65536, 0}, LB_SE);
    add_pair(test, (lb_tile){0, -65536}, LB_SW);
}

/* Large enough for blocking and threads, with activity across every band of rows. */
static void add_wide_floor(lb_case *test, uint64_t *random) {
    for (int32_t q = -700; q <= 700; q += 100) {
        add_blinker(test, (lb_tile){q, -450});
        add_blinker(test, (lb_tile){q, 450});
    }
    for (int32_t r = -400; r < 400; r += 40)
        add_patch(test, random, (lb_tile){r * 3 / 2, r}, 4, 4, 7);
}

typedef struct built_case {
    const char *name;
    uint64_t last;
    void (*fill)(lb_case *test, uint64_t *random);
    unsigned traits;
} built_case;

static const built_case BUILT_GAMES[] = {
    {"thousands of starts", 20000, add_many_starts, 0},
    {"crowded large starts", 12000, add_crowded_starts, 0},
};

static const built_case FLOORS[] = {
    {"a floor like the puzzle's", 100, add_lobby, 0},
    {"day 0 alone", 0, add_lobby, 0},
    {"one tile, flipped three times", 20, add_lone_tile, 0},
    {"every flip undone", 20, add_cancelled_flips, 0},
    {"a blinker", 300, add_small_blinker, 0},
    {"a pair far from the reference tile", 100, add_far_pair, 0},
    {"patches on word and vector edges", 30, add_word_edges, 0},
    {"lines that grow a tile a day in all six directions", 40, add_three_lines, 0},
    {"a row that grows far north and south", 138, add_long_row, LB_HEAVY},
    {"columns that grow far east and west", 132, add_long_columns, LB_HEAVY},
    {"a wide floor", 75, add_wide_floor, LB_HEAVY},
    {"distant pairs on long lines", 20, add_distant_pairs, LB_MAY_DECLINE},
};

/* Turns kept in 24 bits change even the last number of this game. */
static void add_telling_starts(lb_case *test, uint64_t *random) {
    (void)random;
    static const uint32_t numbers[] = {0, 3, 6};
    for (size_t i = 0; i < LB_COUNT(numbers); i++) lb_case_add_number(test, numbers[i]);
}

static const built_case STRESS_GAMES[] = {
    {"thousands of starts, with an allocation refused", 20000, add_many_starts, LB_REFUSALS},
    {"crowded large starts, with an allocation refused", 12000, add_crowded_starts, LB_REFUSALS},
    {"the puzzle's real size", 30000000, add_telling_starts, LB_FULL_SIZE | LB_HEAVY},
};

static const built_case STRESS_FLOORS[] = {
    {"a floor like the puzzle's, with an allocation refused", 8, add_lobby, LB_REFUSALS},
    {"a row that grows far, with an allocation refused", 138, add_long_row, LB_REFUSALS | LB_HEAVY},
};

static void fill_random_game(lb_case *test, uint64_t *random) {
    static const uint32_t ceilings[] = {3, 20, 20, 1000, 300000, UINT32_MAX};
    int64_t most_turns = INT64_C(1) << lb_random_between(random, 3, 19);
    test->last = (uint64_t)lb_random_between(random, 1, most_turns);
    for (int64_t count = lb_random_between(random, 1, 12); count > 0; count--) {
        uint32_t ceiling = ceilings[lb_random(random) % LB_COUNT(ceilings)];
        lb_case_add_number(test, (uint32_t)lb_random_between(random, 0, ceiling));
    }
}

static void fill_random_floor(lb_case *test, uint64_t *random) {
    test->last = (uint64_t)lb_random_between(random, 0, 24);
    for (int64_t patches = lb_random_between(random, 1, 3); patches > 0; patches--) {
        int32_t q = (int32_t)lb_random_between(random, -150, 150);
        int32_t r = (int32_t)lb_random_between(random, -100, 100);
        int width = (int)lb_random_between(random, 1, 1 << lb_random_between(random, 1, 7));
        int height = (int)lb_random_between(random, 1, 1 << lb_random_between(random, 1, 4));
        add_patch(test, random, (lb_tile){q, r}, width, height,
                  (int)lb_random_between(random, 1, (int64_t)width * height));
    }
}

static lb_case build(lb_puzzle puzzle, const built_case *built, uint64_t random) {
    lb_case test = {.input.puzzle = puzzle, .last = built->last, .traits = built->traits};
    snprintf(test.name, sizeof test.name, "%s", built->name);
    built->fill(&test, &random);
    return test;
}

size_t lb_edge_case_count(lb_puzzle puzzle) {
    return puzzle == LB_DAY15 ? LB_COUNT(GAMES) + LB_COUNT(BUILT_GAMES) : LB_COUNT(FLOORS);
}

lb_case lb_case_make(lb_puzzle puzzle, size_t index, uint64_t seed) {
    lb_case test = {.input.puzzle = puzzle};
    uint64_t random = index;

    if (index >= lb_edge_case_count(puzzle)) {
        random += lb_random(&seed);
        snprintf(test.name, sizeof test.name, "random case %zu",
                 index - lb_edge_case_count(puzzle) + 1);
        (puzzle == LB_DAY15 ? fill_random_game : fill_random_floor)(&test, &random);
    } else if (puzzle == LB_DAY15 && index < LB_COUNT(GAMES)) {
        const game_case *game = &GAMES[index];
        snprintf(test.name, sizeof test.name, "%s", game->name);
        test.last = game->turns;
        for (size_t i = 0; i < game->count; i++) lb_case_add_number(&test, game->numbers[i]);
    } else {
        return build(puzzle,
                     puzzle == LB_DAY15 ? &BUILT_GAMES[index - LB_COUNT(GAMES)] : &FLOORS[index],
                     random);
    }
    return test;
}

size_t lb_stress_case_count(lb_puzzle puzzle) {
    return puzzle == LB_DAY15 ? LB_COUNT(STRESS_GAMES) : LB_COUNT(STRESS_FLOORS);
}

lb_case lb_stress_case_make(lb_puzzle puzzle, size_t index) {
    return build(puzzle, puzzle == LB_DAY15 ? &STRESS_GAMES[index] : &STRESS_FLOORS[index], index);
}
