/* Every back end against the oracle, and proof that the same checks catch a broken one. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>

#include "core/check/check.h"
#include "support/util.h"

enum { RANDOM_CASES = 30, SEED = 2020, MOST_BACKENDS = 128 };

extern const lb_backend widest_kernel, other_avx512_kernel;

static void assert_agrees(const lb_backend *backend, size_t first_case) {
    for (size_t i = first_case;
         i < lb_edge_case_count(lb_problem_of(backend->puzzle)) + RANDOM_CASES; i++) {
        lb_case test = lb_case_make(lb_problem_of(backend->puzzle), i, SEED);
        lb_verdict verdict = lb_check(backend, &test);
        cr_assert_neq(verdict.outcome, LB_DIFFERED, "%s on \"%s\", at %llu: %s", backend->name,
                      test.name, (unsigned long long)verdict.at, verdict.how);
        lb_case_free(&test);
    }
}

ParameterizedTestParameters(agreement, every_backend) {
    static size_t indices[MOST_BACKENDS];
    for (size_t i = 0; i < lb_backend_count(); i++) indices[i] = i;
    return cr_make_param_array(size_t, indices, lb_backend_count());
}

ParameterizedTest(const size_t *index, agreement, every_backend) {
    const lb_backend *backend = lb_backend_at(*index);
    if (lb_backend_skipped(backend)) cr_skip_test("%s", lb_backend_skipped(backend));
    assert_agrees(backend, 0);
}

Test(agreement, the_widest_kernel_on_any_cpu) {
    assert_agrees(&widest_kernel, 0);
}

static uint64_t floor_after(const lb_backend *backend, const lb_input *input, uint32_t threads) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_options options = {sizeof options, 71, threads};
    void *state = NULL;
    uint64_t print = 0;
    cr_assert_eq(backend->create(input, &options, &heap.allocator, &state), LB_OK);
    cr_assert_eq(backend->advance(state, options.last, NULL), LB_OK);
    cr_assert(threads == 1 || backend->threads_used(state) > 1);
    lb_problem_of(LB_DAY24)->fingerprint(backend, state, &heap.allocator, &print);
    backend->destroy(state);
    return print;
}

/* Tall enough for two bands in a share, and black wherever a seam may fall. */
Test(agreement, the_seams_between_threads_with_every_width_of_vector) {
    static lb_tile flips[560000];
    uint64_t random = SEED;
    for (size_t i = 0; i < LB_COUNT(flips); i++) {
        flips[i].r = (int32_t)lb_random_between(&random, 0, 2300);
        flips[i].q = (int32_t)lb_random_between(&random, 0, 1400) + flips[i].r / 3;
    }
    lb_input input = {.puzzle = LB_DAY24, .count = LB_COUNT(flips), .flips = flips};
    uint64_t right = floor_after(lb_backend_find(LB_DAY24, "dense"), &input, 1);

    for (size_t i = 0; i <= lb_backend_count(); i++) {
        const lb_backend *each = i < lb_backend_count() ? lb_backend_at(i) : &widest_kernel;
        if (!each->threads_used || each->traits & LB_DELEGATES || lb_backend_skipped(each))
            continue;
        for (uint32_t threads = 1; threads <= 7; threads++)
            cr_assert_eq(floor_after(each, &input, threads), right, "%s, %u", each->name, threads);
    }
}

#ifdef __x86_64__
Test(agreement, the_avx512_kernel_that_this_cpu_does_not_choose) {
    const char *skipped = lb_backend_skipped(&other_avx512_kernel);
    if (skipped) cr_skip_test("%s", skipped);
    assert_agrees(&other_avx512_kernel, 0);
}
#endif

Test(agreement, backends_that_dispatch_without_cpu_features) {
    lb_cpu_allow(0);
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (!lb_backend_skipped(backend))
            assert_agrees(backend,
                          lb_edge_case_count(lb_problem_of(backend->puzzle)) + RANDOM_CASES - 8);
    }
}

static const lb_backend *sound;

/* Gives the shrunken form of the first case that catches the back end. */
static lb_case catch_out(const lb_backend *broken, lb_verdict *verdict) {
    for (size_t i = 0; i < lb_edge_case_count(lb_problem_of(broken->puzzle)); i++) {
        lb_case test = lb_case_make(lb_problem_of(broken->puzzle), i, SEED);
        *verdict = lb_shrink(lb_check, broken, &test);
        if (verdict->outcome == LB_DIFFERED) return test;
        lb_case_free(&test);
    }
    cr_assert_fail("no case caught the broken back end");
    return (lb_case){0};
}

static void list_mirrored_tiles(const void *state, lb_tile *tiles) {
    sound->list_tiles(state, tiles);
    for (size_t i = 0; i < sound->result(state).value; i++) tiles[i].q = -tiles[i].q - tiles[i].r;
}

Test(agreement, a_mirrored_floor_is_caught_and_shrunk_to_one_tile) {
    sound = lb_backend_find(LB_DAY24, "tiled");
    lb_backend broken = *sound;
    broken.list_tiles = list_mirrored_tiles;
    lb_verdict verdict;
    lb_case test = catch_out(&broken, &verdict);
    cr_assert_eq(verdict.at, 0);
    cr_assert_eq(test.input.count, 1);
    lb_case_free(&test);
}

static lb_status misspeak_turn_1000(void *state, uint64_t steps, uint32_t *spoken) {
    uint64_t from = sound->result(state).at;
    lb_status status = sound->advance(state, steps, spoken);
    if (spoken && from < 1000 && from + steps >= 1000) spoken[999 - from]++;
    return status;
}

Test(agreement, one_wrong_turn_in_the_middle_is_caught) {
    sound = lb_backend_find(LB_DAY15, "flat");
    lb_backend broken = *sound;
    broken.advance = misspeak_turn_1000;
    lb_verdict verdict;
    lb_case test = catch_out(&broken, &verdict);
    cr_assert_eq(verdict.at, 1000);
    cr_assert_eq(test.last, 1000);
    cr_assert_eq(test.input.count, 1);
    lb_case_free(&test);
}

static lb_status lose_a_day_in_long_steps(void *state, uint64_t steps, uint32_t *spoken) {
    return sound->advance(state, steps > 10 ? steps - 1 : steps, spoken);
}

static lb_status always_decline(const lb_input *input, const lb_options *options,
                                lb_allocator *memory, void **state) {
    (void)input, (void)options, (void)memory, (void)state;
    return LB_NO_MEMORY;
}

static lb_status miscount_memory(const lb_input *input, const lb_options *options,
                                 lb_allocator *memory, void **state) {
    memory->release(memory, memory->allocate(memory, 16), 8);
    return sound->create(input, options, memory, state);
}

Test(agreement, faults_other_than_wrong_values_are_caught) {
    sound = lb_backend_find(LB_DAY24, "tiled");
    lb_backend broken[3] = {*sound, *sound, *sound};
    broken[0].advance = lose_a_day_in_long_steps;
    broken[1].create = always_decline;
    broken[2].create = miscount_memory;
    lb_case test = lb_case_make(lb_problem_of(LB_DAY24), 0, SEED);
    for (size_t i = 0; i < LB_COUNT(broken); i++)
        cr_assert_eq(lb_check(&broken[i], &test).outcome, LB_DIFFERED, "fault %zu", i);
    lb_case_free(&test);
}
