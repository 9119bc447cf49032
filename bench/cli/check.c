/* layoutbench check */
#include "core/check/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "isolate.h"

enum { FULL_SIZE_BYTES = 1 << 30 };

/* Lists the cases for other people's programs. The stress cases are only for back ends. */
static void list_cases(uint64_t seed) {
    const char *before = "[\n  {";
    for (const lb_problem *const *each = lb_problems; *each; each++) {
        const lb_problem *problem = *each;
        size_t edge_cases = lb_edge_case_count(problem);
        for (size_t i = 0; i < edge_cases + LB_RANDOM_CASES; i++) {
            lb_case test = lb_case_make(problem, i, seed);
            bool is_random = i >= edge_cases;
            print_json_text(before, "puzzle", problem->name);
            print_json_text(", ", "name", test.name);
            print_json_flag("random", is_random);
            print_json_number("last", test.last);
            print_json_text(", ", "input", test.text);
            putchar('}');
            lb_case_free(&test);
            before = ",\n  {";
        }
    }
    puts("\n]");
}

static void print_failure(const lb_backend *backend, lb_case test, lb_verdict verdict) {
    printf("FAILED on \"%s\"\n", test.name);
    const char *input_label = "input";
    bool too_slow_to_shrink = verdict.outcome == LB_HUNG || (test.traits & LB_FULL_SIZE);
    if (!too_slow_to_shrink) {
        lb_verdict smallest = lb_shrink(check_isolated_quietly, backend, &test);
        if (smallest.outcome == LB_DIFFERED || smallest.outcome == LB_DIED) {
            verdict = smallest;
            input_label = "smallest failing input found";
        }
    }
    const char *unit = test.problem->unit;
    if (verdict.outcome == LB_DIFFERED)
        printf("The first difference is on %s %" PRIu64 ": ", unit, verdict.at);
    printf("%s.\n", verdict.how);
    printf("The %s, for --%ss %" PRIu64 ":\n", input_label, unit, test.last);
    fputs(test.text, stdout);
    lb_case_free(&test);
}

static bool passes(const lb_backend *backend, lb_case *cases, size_t count, uint64_t seed) {
    const lb_problem *problem = lb_problem_of(backend->puzzle);
    size_t passed = 0;
    size_t declined = 0;
    const char *left_out = NULL;
    for (size_t i = 0; i < count; i++) {
        lb_case *test = &cases[i];
        bool is_made = test->name[0] != '\0';
        if (!is_made) *test = lb_case_make(problem, i, seed);
        bool is_full_size = test->traits & LB_FULL_SIZE;
        if (is_full_size && lb_memory_available() < FULL_SIZE_BYTES) {
            left_out = test->name;
            continue;
        }
        lb_verdict verdict = check_isolated(backend, test);
        if (verdict.outcome == LB_AGREED) {
            passed++;
        } else if (verdict.outcome == LB_DECLINED) {
            declined++;
        } else {
            /* Shrinking changes a case, and the next back end needs this one as it is. */
            lb_case copy = lb_case_make(problem, i, seed);
            print_failure(backend, copy, verdict);
            return false;
        }
    }
    printf("passed %zu cases", passed);
    if (declined) printf(", and declined %zu as too wide for its memory", declined);
    if (left_out)
        printf("; \"%s\" was left out, since it needs %s of memory", left_out,
               describe_size(FULL_SIZE_BYTES).text);
    putchar('\n');
    return true;
}

static bool is_asked_for(const arguments *given, const char *name) {
    if (given->checked_count == 0) return true;
    for (size_t i = 0; i < given->checked_count; i++) {
        const char *asked = given->checked[i];
        if (strcmp(asked, name) == 0 || strcmp(asked, "all") == 0) return true;
    }
    return false;
}

/* The cases are kept from one back end to the next, so that the oracle plays each only once. */
static bool check_problem(const lb_problem *problem, const arguments *given) {
    size_t count = lb_case_count(problem);
    lb_case *cases = lb_must_have(calloc(count, sizeof *cases));
    bool all_pass = true;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != problem->id || !is_asked_for(given, backend->name)) continue;
        printf("%s  %-14s ", problem->name, backend->name);
        const char *skipped = lb_backend_skipped(backend);
        if (skipped) {
            printf("skipped: %s\n", skipped);
            continue;
        }
        if (!passes(backend, cases, count, given->seed)) all_pass = false;
    }
    for (size_t i = 0; i < count; i++) lb_case_free(&cases[i]);
    free(cases);
    return all_pass;
}

static exit_code run_check(const arguments *given) {
    if (given->format) {
        list_cases(given->seed);
        return EXIT_OK;
    }
    for (size_t i = 0; i < given->checked_count; i++) {
        const char *name = given->checked[i];
        if (strcmp(name, "all") == 0) continue;
        const lb_backend *named = NULL;
        if (find_backend(NULL, name, &named) != EXIT_OK) return EXIT_USAGE;
    }
    bool all_pass = true;
    for (const lb_problem *const *each = lb_problems; *each; each++) {
        if (!check_problem(*each, given)) all_pass = false;
    }
    return all_pass ? EXIT_OK : EXIT_FAILED;
}

static const char HELP[] =
    "Holds back ends against the oracle, and prints a small input for any that fails.\n\n"
    "  --backend NAME      only this one; may be repeated\n"
    "  --seed N            for the random cases (default 1)\n"
    "  --list-cases        print the edge cases and the random ones as JSON, and check nothing\n";

const command CHECK_COMMAND = {
    .name = "check",
    .operands = "",
    .summary = "hold the back ends against the oracle",
    .options = HELP,
    .run = run_check,
    .kind = CHECK,
};
