/* layoutbench gen. A seed gives the same text in every release, so each draw from the generator
 * has a statement to itself (C leaves the order within one open) and none may be added or moved. */
#include <stdlib.h>
#include <string.h>

#include "check/write.h"
#include "cli.h"
#include "support/hex.h"

enum { MAX_FLIPS = 5000 };

typedef struct floor_plan {
    uint64_t random;
    size_t count;
    lb_tile flips[MAX_FLIPS];
} floor_plan;

static int32_t between(uint64_t *random, int32_t low, int32_t high) {
    return (int32_t)lb_random_between(random, low, high);
}

/* Like a real input: six or seven distinct numbers up to 20, one of them 0. */
static void write_game(uint64_t random) {
    int32_t count = between(&random, 6, 7), zero_at = between(&random, 0, count - 1);
    uint32_t used = 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t number = 0;
        while (i != zero_at && used >> number & 1) number = between(&random, 1, 20);
        used |= 1U << number;
        printf("%d%c", number, i + 1 < count ? ',' : '\n');
    }
}

static int32_t distance(lb_tile from, lb_tile to) {
    int32_t q = to.q - from.q, r = to.r - from.r;
    return (abs(q) + abs(r) + abs(q + r)) / 2;
}

static void scatter(floor_plan *plan, int32_t radius, int32_t percent) {
    for (int32_t r = -radius; r <= radius; r++) {
        for (int32_t q = -radius; q <= radius; q++) {
            lb_tile tile = {q, r};
            if (distance((lb_tile){0, 0}, tile) <= radius &&
                between(&plan->random, 1, 100) <= percent)
                plan->flips[plan->count++] = tile;
        }
    }
}

static void shuffle(floor_plan *plan) {
    for (size_t i = plan->count; i > 1; i--) {
        size_t other = lb_random(&plan->random) % i;
        lb_tile moved = plan->flips[other];
        plan->flips[other] = plan->flips[i - 1];
        plan->flips[i - 1] = moved;
    }
}

/* Wanders, but only by steps after which `end` is still within reach. */
static void write_wandering_path(uint64_t *random, lb_tile end) {
    lb_tile at = {0, 0};
    for (int32_t left = between(random, LB_MAX(distance(at, end), 17), 22); left > 0;) {
        int direction = between(random, 0, LB_DIRECTIONS - 1);
        int32_t remaining = distance(lb_neighbour(at, direction), end);
        if (remaining > left - 1 || (remaining == 0 && left == 2)) continue;
        fputs(LB_STEP_NAMES[direction], stdout);
        at = lb_neighbour(at, direction);
        left--;
    }
    putchar('\n');
}

/* Like a real input: 54% of a small hexagon, with a few dozen tiles flipped twice. */
static void write_lobby(floor_plan *plan) {
    scatter(plan, between(&plan->random, 13, 18), 54);
    shuffle(plan);
    for (int32_t i = between(&plan->random, 20, 40); i > 0; i--)
        plan->flips[plan->count++] = plan->flips[i];
    shuffle(plan);
    for (size_t i = 0; i < plan->count; i++) write_wandering_path(&plan->random, plan->flips[i]);
}

static void write_shortest_paths(const floor_plan *plan) {
    lb_input input = {.puzzle = LB_DAY24, .count = plan->count, .flips = plan->flips};
    lb_write_input(stdout, &input, "\n");
}

static void write_field(floor_plan *plan) {
    scatter(plan, 40, 50);
    write_shortest_paths(plan);
}

/* Two tiles side by side are enough to grow for ever. */
static void write_clusters(floor_plan *plan) {
    for (int i = 0; i < 12; i++) {
        lb_tile at;
        at.q = between(&plan->random, -2500, 2500);
        at.r = between(&plan->random, -2500, 2500);
        plan->flips[plan->count++] = at;
        plan->flips[plan->count++] = lb_neighbour(at, between(&plan->random, 0, LB_DIRECTIONS - 1));
    }
    write_shortest_paths(plan);
}

/* Three tiles that repeat every second day. */
static void write_lone(floor_plan *plan) {
    lb_tile centre;
    centre.q = between(&plan->random, -9, 9);
    centre.r = between(&plan->random, -9, 9);
    for (int direction = LB_E; direction < LB_DIRECTIONS; direction += 2)
        plan->flips[plan->count++] = lb_neighbour(centre, direction);
    write_shortest_paths(plan);
}

exit_code run_gen(const arguments *given) {
    static const char *const shapes[] = {"lobby", "field", "clusters", "lone"};
    static void (*const writers[])(floor_plan *) = {write_lobby, write_field, write_clusters,
                                                    write_lone};
    if (!given->operand) return FAIL(EXIT_USAGE, "gen needs a puzzle: day15 or day24");
    if (strcmp(given->operand, "day15") == 0) {
        if (given->shape) return FAIL(EXIT_USAGE, "--shape is only for day24");
        write_game(given->seed);
        return EXIT_OK;
    }
    if (strcmp(given->operand, "day24") != 0)
        return refuse_unknown("puzzle", given->operand, &COMMAND_NAMES[DAY15], 2);

    const char *shape = given->shape ? given->shape : shapes[0];
    for (size_t i = 0; i < LB_COUNT(shapes); i++) {
        if (strcmp(shape, shapes[i]) != 0) continue;
        floor_plan plan = {.random = given->seed};
        writers[i](&plan);
        return EXIT_OK;
    }
    return refuse_unknown("shape", shape, shapes, LB_COUNT(shapes));
}
