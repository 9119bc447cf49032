#include "day24/problem/parts.h"

/* Up to this many tile-days, a grid takes about a millisecond whatever the floor does. Setting up a
 * tile costs as much as playing it for some days. */
enum { SHORT_FLOOR = 1 << 28, SET_UP_DAYS = 64 };

/* A grid is somewhat larger than the floor can become, so this many tiles are added all round. */
enum { MARGIN = 32 };

static bool is_long_job(const lb_input *input, uint64_t last) {
    lb_box start = lb_box_around(input->flips, input->count);
    lb_box reach = lb_box_widen(start, (int64_t)last + MARGIN);
    double area = (double)reach.width * (double)reach.height;
    return area * (double)(last + SET_UP_DAYS) > SHORT_FLOOR;
}

static const lb_peer GOLLY = {
    .name = "golly",
    .summary = "Golly's QuickLife, from RLE",
    .command = "bgolly -a QuickLife -m {days} -i {days} {input}",
    .printer = "--rle",
};

LB_PROBLEM = {
    .name = "day24",
    .id = LB_DAY24,
    .title = "Day 24",
    .subject = "the hex floor",
    .unit = "day",
    .most = LB_MAX_DAYS,
    .parts = {0, 100},
    .read = day24_read,
    .items = "paths",
    .item_size = sizeof(lb_tile),
    .items_field = offsetof(lb_input, flips),
    .oracle = day24_oracle,
    .shapes = DAY24_SHAPES,
    .workloads = DAY24_WORKLOADS,
    .letters = "ensw",
    .damaged =
        ".*[ensw]{5}|(.*[^a-z])?[ensw]+[^a-z]*$|" LB_WORD("north|south|(north|south)?(east|west)"),
    .read_clean = day24_read_clean,
    .fingerprint = day24_fingerprint,
    .edge_cases = DAY24_EDGE_CASES,
    .random_case = day24_random_case,
    .simplify = day24_simplify,
    .is_long_job = is_long_job,
    .printers = DAY24_PRINTERS,
    .work_unit = "tile",
    .work_printer = "--history",
    .most_counted = 100,
    .dimensions = 2,
    .peer = &GOLLY,
};
