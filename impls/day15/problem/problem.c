#include "day15/problem/parts.h"

/* Like a real input: six or seven distinct numbers up to 20, one of them 0. A seed gives the same
 * game in every release, so no draw from the generator may be added or moved. */
static void write_game(FILE *file, uint64_t *random) {
    int64_t count = lb_random_between(random, 6, 7);
    int64_t zero_at = lb_random_between(random, 0, count - 1);
    bool is_used[21] = {[0] = true};
    for (int64_t i = 0; i < count; i++) {
        int number = 0;
        if (i != zero_at) {
            while (is_used[number]) number = (int)lb_random_between(random, 1, 20);
        }
        is_used[number] = true;
        fprintf(file, "%d%c", number, i + 1 < count ? ',' : '\n');
    }
}

/* There are millions of lines, and printf would take most of the time. */
static void print_number(FILE *file, lb_answer turn) {
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + turn.value % 10);
        turn.value /= 10;
    } while (turn.value > 0);
    while (count > 0) putc_unlocked(digits[--count], file);
    putc_unlocked('\n', file);
}

/* Up to here an array with an entry a turn stays in cache, and anything more is overhead. */
static bool is_long_job(const lb_input *input, uint64_t last) {
    (void)input;
    return last > 1 << 16;
}

static const lb_shape SHAPES[] = {
    {.name = "game", .summary = "a puzzle-like start", .write = write_game},
    {0},
};

static const lb_printer PRINTERS[] = {
    {.option = "--sequence",
     .help = "print every number up to that turn",
     .last = 2020,
     .print_step = print_number},
    {0},
};

LB_PROBLEM = {
    .name = "day15",
    .id = LB_DAY15,
    .title = "Day 15",
    .subject = "the memory game",
    .unit = "turn",
    .first = 1,
    .most = LB_MAX_TURNS,
    .parts = {2020, 30000000},
    .read = day15_read,
    .items = "starting numbers",
    .item_size = sizeof(uint32_t),
    .items_field = offsetof(lb_input, numbers),
    .oracle = day15_oracle,
    .shapes = SHAPES,
    .workloads = DAY15_WORKLOADS,
    .least_items = 1,
    .most_items = LB_MAX_STARTING_NUMBERS,
    .is_one_line = true,
    .damaged = LB_WORD("zero|one|two|three"),
    .speaks = true,
    .edge_cases = DAY15_EDGE_CASES,
    .random_case = day15_random_case,
    .is_long_job = is_long_job,
    .printers = PRINTERS,
    .most_counted = 3000000,
    .dimensions = 1,
    .limit_name = "no read ever waits",
    .replay = day15_replay,
    .print_reads = day15_print_reads,
};
