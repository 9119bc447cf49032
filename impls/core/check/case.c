/* Makes a problem's cases. */
#include <stdlib.h>
#include <string.h>

#include "core/check/check.h"
#include "core/check/must.h"

/* Counts the edge cases that come before the first with any of `traits`. */
static size_t count_before(const lb_problem *problem, unsigned traits) {
    const lb_edge_case *cases = problem->edge_cases;
    if (!cases) return 0;
    size_t count = 0;
    while (cases[count].name && !(cases[count].traits & traits)) count++;
    return count;
}

size_t lb_edge_case_count(const lb_problem *problem) {
    return count_before(problem, LB_STRESS);
}

size_t lb_case_count(const lb_problem *problem) {
    return count_before(problem, 0) + LB_RANDOM_CASES;
}

/* A recipe with neither text nor a writer is a random case. */
lb_case lb_case_from(const lb_problem *problem, const lb_edge_case *recipe, uint64_t random) {
    lb_case test = {.problem = problem, .last = recipe->last, .traits = recipe->traits};
    snprintf(test.name, sizeof test.name, "%s", recipe->name);
    size_t length = 0;
    FILE *file = lb_must_have(open_memstream(&test.text, &length));
    if (recipe->text) {
        fputs(recipe->text, file);
    } else if (recipe->write) {
        recipe->write(file, &random);
    } else if (problem->random_case) {
        test.last = problem->random_case(file, &random);
    } else {
        problem->shapes->write(file, &random);
        test.last = problem->first + lb_random(&random) % (problem->parts[0] + 1);
    }
    lb_must_close(file, &test.text);

    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_message message;
    lb_status status =
        lb_parse(problem->id, test.text, length, &heap.allocator, &test.input, &message);
    if (status != LB_OK) {
        fprintf(stderr, "layoutbench: %s's case \"%s\": %s\n", problem->name, test.name,
                message.text);
        abort();
    }
    return test;
}

lb_case lb_case_make(const lb_problem *problem, size_t index, uint64_t seed) {
    size_t edges = lb_edge_case_count(problem);
    if (index < edges) return lb_case_from(problem, &problem->edge_cases[index], index);
    if (index >= edges + LB_RANDOM_CASES)
        return lb_case_from(problem, &problem->edge_cases[index - LB_RANDOM_CASES], index);
    char name[32];
    snprintf(name, sizeof name, "random case %zu", index - edges + 1);
    lb_edge_case recipe = {.name = name};
    return lb_case_from(problem, &recipe, index + lb_random(&seed));
}

void lb_case_solve(lb_case *test) {
    if (test->values) return;
    test->values = lb_must_have(calloc(test->last + 1, sizeof *test->values));
    if (test->problem->fingerprint)
        test->prints = lb_must_have(calloc(test->last + 1, sizeof *test->prints));
    test->problem->oracle(&test->input, test->last, test->values, test->prints);
}

void lb_case_free(lb_case *test) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input_release(&test->input, &heap.allocator);
    free(test->text);
    free(test->values);
    free(test->prints);
    *test = (lb_case){0};
}
