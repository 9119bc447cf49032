/* Floors for `gen`. A seed gives the same text in every release, so each draw from the generator
 * has a statement to itself (C leaves the order within one open) and none may be added or moved. */
#include <stdlib.h>

#include "day24/problem/parts.h"

enum { MAX_FLIPS = 5000 };

typedef struct floor_plan {
    size_t count;
    lb_tile flips[MAX_FLIPS];
} floor_plan;

static const char *const STEP_NAMES[LB_DIRECTIONS] = {"e", "se", "sw", "w", "nw", "ne"};

static int direction_towards(lb_tile left) {
    if (left.r > 0) return left.q < 0 ? LB_SW : LB_SE;
    if (left.r < 0) return left.q > 0 ? LB_NE : LB_NW;
    return left.q > 0 ? LB_E : LB_W;
}

/* Writes a shortest path. A blank line flips nothing, so the path to the reference tile goes one
 * step east and back. */
void day24_write_path(FILE *file, lb_tile end) {
    if (end.q == 0 && end.r == 0) fputs("ew", file);
    lb_tile at = {0, 0};
    while (at.q != end.q || at.r != end.r) {
        int direction = direction_towards((lb_tile){end.q - at.q, end.r - at.r});
        fputs(STEP_NAMES[direction], file);
        at = lb_neighbour(at, direction);
    }
    fputc('\n', file);
}

static int32_t between(uint64_t *random, int32_t low, int32_t high) {
    return (int32_t)lb_random_between(random, low, high);
}

static int32_t distance(lb_tile from, lb_tile to) {
    int32_t q = to.q - from.q;
    int32_t r = to.r - from.r;
    return (abs(q) + abs(r) + abs(q + r)) / 2;
}

static void scatter(floor_plan *plan, uint64_t *random, int32_t radius, int32_t percent) {
    for (int32_t r = -radius; r <= radius; r++) {
        for (int32_t q = -radius; q <= radius; q++) {
            lb_tile tile = {q, r};
            if (distance((lb_tile){0, 0}, tile) > radius) continue;
            if (between(random, 1, 100) <= percent) plan->flips[plan->count++] = tile;
        }
    }
}

static void shuffle(floor_plan *plan, uint64_t *random) {
    for (size_t i = plan->count; i > 1; i--) {
        size_t other = lb_random(random) % i;
        lb_tile moved = plan->flips[other];
        plan->flips[other] = plan->flips[i - 1];
        plan->flips[i - 1] = moved;
    }
}

/* Wanders, but only by steps after which `end` is still within reach. */
static void write_wandering_path(FILE *file, uint64_t *random, lb_tile end) {
    lb_tile at = {0, 0};
    int32_t fewest_steps = LB_MAX(distance(at, end), 17);
    int32_t left = between(random, fewest_steps, 22);
    while (left > 0) {
        int direction = between(random, 0, LB_DIRECTIONS - 1);
        int32_t remaining = distance(lb_neighbour(at, direction), end);
        if (remaining > left - 1) continue;
        /* To arrive one step early is no good, since the last step would lead away again. */
        if (remaining == 0 && left == 2) continue;
        fputs(STEP_NAMES[direction], file);
        at = lb_neighbour(at, direction);
        left--;
    }
    fputc('\n', file);
}

/* Like a real input: 54% of a small hexagon, with a few dozen tiles flipped twice. */
static void write_lobby(FILE *file, uint64_t *random) {
    floor_plan plan = {0};
    scatter(&plan, random, between(random, 13, 18), 54);
    shuffle(&plan, random);
    for (int32_t i = between(random, 20, 40); i > 0; i--) plan.flips[plan.count++] = plan.flips[i];
    shuffle(&plan, random);
    for (size_t i = 0; i < plan.count; i++) write_wandering_path(file, random, plan.flips[i]);
}

static void write_field(FILE *file, uint64_t *random) {
    floor_plan plan = {0};
    scatter(&plan, random, 40, 50);
    for (size_t i = 0; i < plan.count; i++) day24_write_path(file, plan.flips[i]);
}

static lb_tile tile_within(uint64_t *random, int32_t reach) {
    int32_t q = between(random, -reach, reach);
    int32_t r = between(random, -reach, reach);
    return (lb_tile){q, r};
}

/* Two tiles side by side are enough to grow for ever. */
static void write_clusters(FILE *file, uint64_t *random) {
    for (int i = 0; i < 12; i++) {
        lb_tile at = tile_within(random, 2500);
        day24_write_path(file, at);
        day24_write_path(file, lb_neighbour(at, between(random, 0, LB_DIRECTIONS - 1)));
    }
}

/* Three tiles that repeat every second day. */
static void write_lone(FILE *file, uint64_t *random) {
    lb_tile centre = tile_within(random, 9);
    for (int direction = LB_E; direction < LB_DIRECTIONS; direction += 2)
        day24_write_path(file, lb_neighbour(centre, direction));
}

const lb_shape DAY24_SHAPES[] = {
    {.name = "lobby", .summary = "a puzzle-like floor", .write = write_lobby},
    {.name = "field", .summary = "a dense random field", .write = write_field},
    {.name = "clusters", .summary = "distant clusters", .write = write_clusters},
    {.name = "lone", .summary = "a lone oscillator", .write = write_lone},
    {0},
};
