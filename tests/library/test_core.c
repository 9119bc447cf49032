/* The allocator, the registry, `auto` and lb_solve's guards. */
#include <criterion/criterion.h>
#include <string.h>

#include "core/registry.h"
#include "day24/problem/listing.h"
#include "support/util.h"

Test(core, blocks_are_zeroed_aligned_and_counted) {
    static const size_t sizes[] = {1, 4096, (128 << 10) - 1, 128 << 10, (2 << 20) + 1};
    for (lb_pages pages = LB_PAGES_AUTO; pages <= LB_PAGES_HUGE; pages++) {
        lb_heap heap = lb_heap_make(UINT64_MAX, pages);
        for (size_t i = 0; i < 2 * LB_COUNT(sizes); i++) {
            size_t size = sizes[i / 2];
            char *block = heap.allocator.allocate(&heap.allocator, size);
            cr_assert_eq((uintptr_t)block % 64, 0);
            cr_assert(block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
            cr_assert_eq(heap.held, size);
            memset(block, 1, size);
            heap.allocator.release(&heap.allocator, block, size);
        }
        cr_assert_eq(heap.held, 0);
        cr_assert_eq(heap.peak, (2 << 20) + 1);
    }
}

Test(core, the_budget_is_exact) {
    lb_heap heap = lb_heap_make(100, LB_PAGES_AUTO);
    void *block = heap.allocator.allocate(&heap.allocator, 100);
    cr_assert_not_null(block);
    cr_assert_null(heap.allocator.allocate(&heap.allocator, 1));
    cr_assert_eq(heap.wanted, 101);
    cr_assert_null(heap.allocator.allocate(&heap.allocator, SIZE_MAX));
    heap.allocator.release(&heap.allocator, block, 100);
}

Test(core, built_in_descriptors_are_valid_and_their_names_unique) {
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        lb_message message;
        cr_assert_eq(lb_backend_validate(backend, &message), LB_OK, "%s", message.text);
        cr_assert_eq(lb_backend_find(backend->puzzle, backend->name), backend, "%s is taken",
                     backend->name);
    }
    cr_assert_null(lb_backend_at(lb_backend_count()));
}

Test(core, masked_features_skip_backends) {
    lb_cpu_allow(0);
    cr_assert_not_null(lb_backend_skipped(lb_backend_find(LB_DAY24, "bitset-avx2")));
    cr_assert_null(lb_backend_skipped(lb_backend_find(LB_DAY24, "bitset-scalar")));
}

static const char *choice(const lb_input *input, uint64_t last, uint64_t budget) {
    lb_options options = {sizeof options, last, 0};
    return lb_backend_choose(input, &options, budget)->name;
}

Test(core, auto_follows_the_shape_of_the_floor) {
    static const lb_tile flips[] = {{0, 0}, {30, 30}, {4000, -4000}};
    lb_input near = {.puzzle = LB_DAY24, .count = 2, .flips = flips}, apart = near;
    apart.count = 3;
    cr_assert_not_null(strstr(choice(&near, 100, UINT64_MAX), "bitset"));
    cr_assert_str_eq(choice(&near, 100, 10000), "tiled");
    cr_assert_str_eq(choice(&apart, 100, UINT64_MAX), "adaptive");
    cr_assert_str_eq(choice(&near, 4000, UINT64_MAX), "adaptive");
    lb_cpu_allow(0);
    cr_assert_str_eq(choice(&near, 100, UINT64_MAX), "bitset-scalar");
}

Test(core, auto_follows_the_turns_and_the_budget) {
    static const uint32_t numbers[] = {0, 3, 6};
    lb_input input = {.puzzle = LB_DAY15, .count = 3, .numbers = numbers};
    cr_assert_str_eq(choice(&input, 2020, UINT64_MAX), "flat");
    cr_assert_str_eq(choice(&input, 30000000, UINT64_MAX), "zoned");
    cr_assert_str_eq(choice(&input, 30000000, 24000000), "compact");
    cr_assert_str_eq(choice(&input, 30000000, 1000000), "compact");
}

Test(core, estimates_do_not_wrap) {
    static const uint32_t numbers[] = {0};
    lb_input input = {.puzzle = LB_DAY15, .count = 1, .numbers = numbers};
    lb_options options = {sizeof options, LB_MAX_TURNS, 1};
    cr_assert_gt(lb_backend_find(LB_DAY15, "zoned")->estimate(&input, &options), 4 * LB_MAX_TURNS);
    cr_assert_gt(lb_backend_find(LB_DAY15, "compact")->estimate(&input, &options),
                 LB_MAX_TURNS / 2);
}

Test(core, a_huge_start_never_sizes_a_table) {
    static const uint32_t numbers[] = {UINT32_MAX, 0, 4000000000};
    lb_input input = {.puzzle = LB_DAY15, .count = 3, .numbers = numbers};
    lb_options options = {sizeof options, 2020, 1};
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != LB_DAY15 || lb_backend_skipped(backend)) continue;
        lb_heap heap = lb_heap_make(1 << 20, LB_PAGES_AUTO);
        lb_answer answer = {2020, 0};
        cr_assert_eq(lb_solve(backend, &input, &options, &heap.allocator, &answer, 1), LB_OK, "%s",
                     backend->name);
    }
}

Test(core, a_large_floor_is_listed_whole_and_in_order) {
    enum { FLIPS = 60000 };
    static lb_tile flips[FLIPS];
    for (int32_t i = 0; i < FLIPS; i++) flips[i] = (lb_tile){i / 300 - 100, i % 300 - 150};
    lb_input input = {.puzzle = LB_DAY24, .count = FLIPS, .flips = flips};
    const lb_backend *unordered = lb_backend_find(LB_DAY24, "hash");
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_options options = {sizeof options, 0, 1};
    void *state = NULL;
    cr_assert_eq(unordered->create(&input, &options, &heap.allocator, &state), LB_OK);

    lb_listing list = lb_list_in_order(unordered, state, &heap.allocator);
    cr_assert_eq(list.count, FLIPS);
    for (int32_t i = 0; i < FLIPS; i++) flips[i] = (lb_tile){i % 200 - 100, i / 200 - 150};
    cr_assert_arr_eq(list.tiles, flips, sizeof flips);
    heap.allocator.release(&heap.allocator, list.tiles, list.bytes);
    unordered->destroy(state);
}

Test(core, solve_refuses_a_callers_mistakes) {
    static const uint32_t numbers[] = {0, 3, 6};
    lb_input input = {.puzzle = LB_DAY15, .count = 3, .numbers = numbers};
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_allocator *memory = &heap.allocator;
    const lb_backend *flat = lb_backend_find(LB_DAY15, "flat");
    lb_options options = {sizeof options, 10, 1}, too_long = {sizeof options, LB_MAX_TURNS + 1, 1};
    lb_answer backwards[] = {{9, 0}, {8, 0}}, past_the_end = {11, 0}, turn_zero = {0, 0};

    cr_assert_eq(lb_solve(flat, &input, &options, memory, backwards, 2), LB_BAD_INPUT);
    cr_assert_eq(lb_solve(flat, &input, &options, memory, &past_the_end, 1), LB_BAD_INPUT);
    cr_assert_eq(lb_solve(flat, &input, &options, memory, &turn_zero, 1), LB_BAD_INPUT);
    cr_assert_eq(lb_solve(flat, &input, &too_long, memory, backwards, 1), LB_OVER_LIMIT);
    cr_assert_eq(lb_solve(NULL, &input, &options, memory, backwards, 1), LB_BAD_INPUT);
    cr_assert_eq(
        lb_solve(lb_backend_find(LB_DAY24, "hash"), &input, &options, memory, backwards, 1),
        LB_BAD_INPUT);
    cr_assert_eq(heap.requests, 0);
}
