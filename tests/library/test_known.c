/* The answers in cases/answers.tsv, which come from outside the project. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "core/check/check.h"

/* Past these sizes only `auto` is asked every answer, or the slow layouts would take minutes. */
enum { TURNS_FOR_ALL = 11000000, DAYS_FOR_ALL = 100 };

static size_t read_case_file(const char *name, char *text, size_t size) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", CASES, name);
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    size_t length = fread(text, 1, size, file);
    fclose(file);
    cr_assert_lt(length, size);
    return length;
}

static void assert_gives(const lb_backend *backend, const lb_input *input, lb_answer known,
                         const char *source) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_options options = {sizeof options, known.at, 0};
    lb_answer answer = {known.at, 0};
    cr_assert_eq(lb_solve(backend, input, &options, &heap.allocator, &answer, 1), LB_OK);
    cr_assert_eq(answer.value, known.value, "%s on %s at %llu", backend->name, source,
                 (unsigned long long)known.at);
}

static uint64_t ask_oracle(const lb_input *input, uint64_t at) {
    lb_case test = {lb_problem_of(input->puzzle), .input = *input, .last = at};
    lb_case_solve(&test);
    uint64_t value = test.values[at];
    free(test.values);
    free(test.prints);
    return value;
}

static void assert_known(lb_puzzle puzzle, const char *source, lb_answer known) {
    char text[8192];
    size_t length = puzzle == LB_DAY24 ? read_case_file(source, text, sizeof text)
                                       : (size_t)snprintf(text, sizeof text, "%s", source);
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input input;
    lb_message message;
    cr_assert_eq(lb_parse(puzzle, text, length, &heap.allocator, &input, &message), LB_OK);

    lb_options options = {sizeof options, known.at, 0};
    assert_gives(lb_backend_choose(&input, &options, UINT64_MAX), &input, known, source);
    if (known.at <= (puzzle == LB_DAY15 ? TURNS_FOR_ALL : DAYS_FOR_ALL)) {
        cr_assert_eq(ask_oracle(&input, known.at), known.value, "the oracle on %s", source);
        for (size_t i = 0; i < lb_backend_count(); i++) {
            const lb_backend *backend = lb_backend_at(i);
            if (backend->puzzle == puzzle && !lb_backend_skipped(backend))
                assert_gives(backend, &input, known, source);
        }
    }
    lb_input_release(&input, &heap.allocator);
}

static void assert_all_known(lb_puzzle puzzle, const char *label) {
    char table[16384] = "", *rest = table;
    read_case_file("answers.tsv", table, sizeof table);
    size_t checked = 0;
    for (char *line = NULL; (line = strsep(&rest, "\n"));) {
        if (strcmp(strsep(&line, "\t"), label) != 0) continue;
        const char *source = strsep(&line, "\t");
        lb_answer known;
        known.at = strtoull(strsep(&line, "\t"), NULL, 10);
        known.value = strtoull(strsep(&line, "\t"), NULL, 10);
        assert_known(puzzle, source, known);
        checked++;
    }
    cr_assert_gt(checked, 30);
}

Test(known, day15) {
    assert_all_known(LB_DAY15, "day15");
}

static bool is_built_on(const lb_backend *base) {
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->builds_on && lb_backend_find(backend->puzzle, backend->builds_on) == base)
            return true;
    }
    return false;
}

Test(known, the_registry_follows_the_lesson) {
    static const char *const order[] = {
        "naive",         "hash",        "dense",         "bitrows", "bitset-planes",
        "bitset-scalar", "bitset-avx2", "bitset-avx512", "tiled",   "adaptive"};
    size_t found = 0;
    for (size_t i = 0; i < lb_backend_count() && found < LB_COUNT(order); i++) {
        if (lb_backend_at(i) == lb_backend_find(LB_DAY24, order[found])) found++;
    }
    cr_assert_eq(found, LB_COUNT(order), "%s is out of order", order[found % LB_COUNT(order)]);
}

/* The root of the lesson, which builds on nothing, is too slow for this. */
Test(known, every_layout_at_the_real_size) {
    static const uint32_t numbers[] = {0, 3, 6};
    lb_input input = {.puzzle = LB_DAY15, .count = 3, .numbers = numbers};
    size_t roots = 0;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != LB_DAY15 || lb_backend_skipped(backend)) continue;
        if (!backend->builds_on && is_built_on(backend)) {
            roots++;
        } else {
            assert_gives(backend, &input, (lb_answer){30000000, 175594}, "0,3,6");
        }
    }
    cr_assert_leq(roots, 1);
}

Test(known, day24) {
    assert_all_known(LB_DAY24, "day24");
}
