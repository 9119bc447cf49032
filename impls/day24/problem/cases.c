/* The floors on which solvers go wrong. */
#include "day24/problem/parts.h"

static void add_pair(FILE *file, lb_tile at, int direction) {
    day24_write_path(file, at);
    day24_write_path(file, lb_neighbour(at, direction));
}

/* Three tiles that repeat every second day. */
static void add_blinker(FILE *file, lb_tile at) {
    day24_write_path(file, (lb_tile){at.q + 2, at.r});
    day24_write_path(file, (lb_tile){at.q + 1, at.r + 2});
    day24_write_path(file, (lb_tile){at.q, at.r + 1});
}

static void add_patch(FILE *file, uint64_t *random, lb_tile at, int width, int height, int flips) {
    for (int i = 0; i < flips; i++) {
        int32_t q = (int32_t)lb_random_between(random, 0, width - 1);
        int32_t r = (int32_t)lb_random_between(random, 0, height - 1);
        day24_write_path(file, (lb_tile){at.q + q, at.r + r});
    }
}

/* A straight line grows a full tile a day to both sides, for as many days as it is long. */
static void add_line(FILE *file, lb_tile tile, int direction, int length) {
    for (int i = 0; i < length; i++) {
        day24_write_path(file, tile);
        tile = lb_neighbour(tile, direction);
    }
}

static void add_three_lines(FILE *file, uint64_t *random) {
    (void)random;
    add_line(file, (lb_tile){-20, -60}, LB_E, 45);
    add_line(file, (lb_tile){-100, 20}, LB_SE, 45);
    add_line(file, (lb_tile){100, 20}, LB_SW, 45);
}

static void add_long_row(FILE *file, uint64_t *random) {
    (void)random;
    add_line(file, (lb_tile){0, 0}, LB_E, 140);
}

static void add_long_columns(FILE *file, uint64_t *random) {
    (void)random;
    add_line(file, (lb_tile){0, 0}, LB_SE, 140);
    add_line(file, (lb_tile){127, 0}, LB_SE, 140);
}

static void add_lobby(FILE *file, uint64_t *random) {
    add_patch(file, random, (lb_tile){-14, -14}, 29, 29, 500);
}

static void add_lone_tile(FILE *file, uint64_t *random) {
    add_patch(file, random, (lb_tile){1, -2}, 1, 1, 3);
}

static void add_cancelled_flips(FILE *file, uint64_t *random) {
    add_patch(file, random, (lb_tile){-3, 1}, 1, 1, 4);
}

static void add_small_blinker(FILE *file, uint64_t *random) {
    (void)random;
    add_blinker(file, (lb_tile){-1, -1});
}

static void add_far_pair(FILE *file, uint64_t *random) {
    (void)random;
    add_pair(file, (lb_tile){-70, -130}, LB_SW);
}

static void add_word_edges(FILE *file, uint64_t *random) {
    for (int32_t edge = -256; edge <= 256; edge += 64)
        add_patch(file, random, (lb_tile){edge - 2, edge / 2 - 2}, 4, 4, 9);
}

static void add_distant_pairs(FILE *file, uint64_t *random) {
    (void)random;
    add_pair(file, (lb_tile){0, 0}, LB_E);
    add_pair(file, (lb_tile){65536, 0}, LB_SE);
    add_pair(file, (lb_tile){0, -65536}, LB_SW);
}

/* Large enough for blocking and threads, with activity across every band of rows. */
static void add_wide_floor(FILE *file, uint64_t *random) {
    for (int32_t q = -1400; q <= 1400; q += 100) {
        add_blinker(file, (lb_tile){q, -450});
        add_blinker(file, (lb_tile){q, 450});
    }
    for (int32_t r = -400; r < 400; r += 40)
        add_patch(file, random, (lb_tile){r * 3 / 2, r}, 4, 4, 7);
}

const lb_edge_case DAY24_EDGE_CASES[] = {
    {.name = "a floor like the puzzle's", .last = 100, .write = add_lobby},
    {.name = "day 0 alone", .last = 0, .write = add_lobby},
    {.name = "one tile, flipped three times", .last = 20, .write = add_lone_tile},
    {.name = "every flip undone", .last = 20, .write = add_cancelled_flips},
    {.name = "a blinker", .last = 300, .write = add_small_blinker},
    {.name = "a pair far from the reference tile", .last = 100, .write = add_far_pair},
    {.name = "patches on word and vector edges", .last = 30, .write = add_word_edges},
    {.name = "lines that grow a tile a day in all six directions",
     .last = 40,
     .write = add_three_lines},
    {.name = "a row that grows far north and south",
     .last = 138,
     .write = add_long_row,
     .traits = LB_HEAVY},
    {.name = "columns that grow far east and west",
     .last = 132,
     .write = add_long_columns,
     .traits = LB_HEAVY},
    {.name = "a wide floor", .last = 75, .write = add_wide_floor, .traits = LB_HEAVY},
    {.name = "distant pairs on long lines",
     .last = 20,
     .write = add_distant_pairs,
     .traits = LB_MAY_DECLINE},
    {.name = "a floor like the puzzle's, with an allocation refused",
     .last = 8,
     .write = add_lobby,
     .traits = LB_REFUSALS},
    {.name = "a row that grows far, with an allocation refused",
     .last = 138,
     .write = add_long_row,
     .traits = LB_REFUSALS | LB_HEAVY},
    {0},
};

uint64_t day24_random_case(FILE *file, uint64_t *random) {
    uint64_t last = (uint64_t)lb_random_between(random, 0, 24);
    for (int64_t patches = lb_random_between(random, 1, 3); patches > 0; patches--) {
        int32_t q = (int32_t)lb_random_between(random, -150, 150);
        int32_t r = (int32_t)lb_random_between(random, -100, 100);
        int widest = 1 << lb_random_between(random, 1, 7);
        int width = (int)lb_random_between(random, 1, widest);
        int tallest = 1 << lb_random_between(random, 1, 4);
        int height = (int)lb_random_between(random, 1, tallest);
        int flips = (int)lb_random_between(random, 1, (int64_t)width * height);
        add_patch(file, random, (lb_tile){q, r}, width, height, flips);
    }
    return last;
}

/* Moves the whole floor towards the reference tile, since a pattern is often the cause of a fault,
 * and straightens its paths. */
bool day24_simplify(FILE *file, const lb_input *input, unsigned attempt) {
    lb_tile by = {input->flips[0].q / (1 << attempt), input->flips[0].r / (1 << attempt)};
    for (size_t i = 0; i < input->count; i++)
        day24_write_path(file, (lb_tile){input->flips[i].q - by.q, input->flips[i].r - by.r});
    return by.q != 0 || by.r != 0;
}
