/* `adaptive` shows where it has put the floor: a grid uses threads, and takes memory by its box. */
#include <criterion/criterion.h>

#include "day24/problem/parts.h"

typedef struct outcome {
    uint64_t count, print;
    uint64_t peak_bytes;
    uint32_t threads;
} outcome;

/* Steps of 37 days never end on the day of a look. */
static outcome play(const char *name, const lb_input *input, uint64_t days) {
    const lb_backend *backend = lb_backend_find(LB_DAY24, name);
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    void *state = NULL;
    lb_options options = {sizeof options, days, 2};
    cr_assert_eq(backend->create(input, &options, &heap.allocator, &state), LB_OK);
    for (uint64_t day = 0; day < days; day += 37)
        cr_assert_eq(backend->advance(state, LB_MIN(37, days - day), NULL), LB_OK);

    lb_answer answer = backend->result(state);
    cr_assert_eq(answer.at, days);
    outcome seen = {answer.value, 0, heap.peak,
                    backend->threads_used ? backend->threads_used(state) : 1};
    cr_assert_eq(day24_fingerprint(backend, state, &heap.allocator, &seen.print), LB_OK);
    backend->destroy(state);
    cr_assert_eq(heap.held, 0);
    return seen;
}

static outcome play_rightly(const lb_tile *flips, size_t count, uint64_t days) {
    lb_input input = {.puzzle = LB_DAY24, .count = count, .flips = flips};
    outcome seen = play("adaptive", &input, days);
    cr_assert_eq(seen.print, play("tiled", &input, days).print);
    return seen;
}

Test(adaptive, blinkers_far_apart_get_no_grid) {
    static const lb_tile flips[] = {{2, 0}, {1, 2}, {0, 1}, {16002, 0}, {16001, 2}, {16000, 1}};
    outcome seen = play_rightly(flips, LB_COUNT(flips), 100000);
    cr_assert_eq(seen.count, 6);
    cr_assert_lt(seen.peak_bytes, 100000);
}

Test(adaptive, a_growing_floor_gets_a_grid_once_its_stray_tile_is_gone) {
    lb_tile flips[102] = {{100000, -100000}};
    for (int32_t q = 0; q <= 100; q++) flips[1 + q] = (lb_tile){q, 0};
    outcome seen = play_rightly(flips, LB_COUNT(flips), 2100);
    cr_assert_eq(seen.threads, 2);
    cr_assert_lt(seen.peak_bytes, 20000000);
}

Test(adaptive, a_floor_may_die_out) {
    static const lb_tile flips[] = {{0, 0}, {5000, 5000}};
    cr_assert_eq(play_rightly(flips, LB_COUNT(flips), 10000).count, 0);
}

Test(adaptive, a_solve_goes_on_in_another_layout_whichever_allocation_is_refused) {
    lb_tile flips[202];
    for (int32_t i = 0; i < 202; i++) flips[i] = (lb_tile){i / 101 * 300 + i % 101, i / 101 * 300};
    lb_input input = {.puzzle = LB_DAY24, .count = LB_COUNT(flips), .flips = flips};
    lb_options options = {sizeof options, 1000, 1};
    const lb_backend *adaptive = lb_backend_find(LB_DAY24, "adaptive");
    lb_answer roomy = {.at = 1000}, tight = roomy;
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    cr_assert_eq(lb_solve(adaptive, &input, &options, &heap.allocator, &roomy, 1), LB_OK);

    for (uint64_t request = 1, requests = heap.requests; request <= requests; request++) {
        heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
        heap.fail_request = request;
        cr_assert_eq(lb_solve(adaptive, &input, &options, &heap.allocator, &tight, 1), LB_OK);
        cr_assert(tight.value == roomy.value && heap.held == 0);
    }
}
