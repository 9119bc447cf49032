/* layoutbench check */
#include "core/check/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "isolate.h"

enum { FULL_SIZE_BYTES = 1 << 30 };

/* For other people's programs, which get no stress. */
static void list_cases(uint64_t seed) {
    const char *before = "[\n  {";
    for (const lb_problem *const *each = lb_problems; *each; each++) {
        size_t edges = lb_edge_case_count(*each);
        for (size_t i = 0; i < edges + LB_RANDOM_CASES; i++, before = ",\n  {") {
            lb_case test = lb_case_make(*each, i, seed);
            print_json_text(before, "puzzle", (*each)->name);
            print_json_text(", ", "name", test.name);
            printf(", \"random\": %s, \"last\": %" PRIu64, i < edges ? "false" : "true", test.last);
            print_json_text(", ", "input", test.text);
            putchar('}');
            lb_case_free(&test);
        }
    }
    puts("\n]");
}

static void print_failure(const lb_backend *backend, lb_case test, lb_verdict verdict) {
    printf("FAILED on \"%s\"\n", test.name);
    bool shrunk = false;
    if (verdict.outcome != LB_HUNG && !(test.traits & LB_FULL_SIZE)) {
        lb_verdict smallest = lb_shrink(check_isolated_quietly, backend, &test);
        shrunk = smallest.outcome == LB_DIFFERED || smallest.outcome == LB_DIED;
        if (shrunk) verdict = smallest;
    }
    const char *unit = test.problem->unit;
    if (verdict.outcome == LB_DIFFERED)
        printf("The first difference is on %s %" PRIu64 ": ", unit, verdict.at);
    printf("%s.\nThe %s, for --%ss %" PRIu64 ":\n", verdict.how,
           shrunk ? "smallest failing input found" : "input", unit, test.last);
    fputs(test.text, stdout);
    lb_case_free(&test);
}

static bool passes(const lb_backend *backend, lb_case *cases, size_t count, uint64_t seed) {
    const lb_problem *problem = lb_problem_of(backend->puzzle);
    size_t passed = 0, declined = 0;
    const char *left_out = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!cases[i].name[0]) cases[i] = lb_case_make(problem, i, seed);
        if (cases[i].traits & LB_FULL_SIZE && lb_memory_available() < FULL_SIZE_BYTES) {
            left_out = cases[i].name;
            continue;
        }
        lb_verdict verdict = check_isolated(backend, &cases[i]);
        if (verdict.outcome != LB_AGREED && verdict.outcome != LB_DECLINED) {
            print_failure(backend, lb_case_make(problem, i, seed), verdict);
            return false;
        }
        ++*(verdict.outcome == LB_AGREED ? &passed : &declined);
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
    for (size_t i = 0; i < given->checked_count; i++) {
        if (strcmp(given->checked[i], name) == 0 || strcmp(given->checked[i], "all") == 0)
            return true;
    }
    return given->checked_count == 0;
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
        if (lb_backend_skipped(backend)) {
            printf("skipped: %s\n", lb_backend_skipped(backend));
        } else {
            all_pass &= passes(backend, cases, count, given->seed);
        }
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
        const lb_backend *named = NULL;
        if (strcmp(name, "all") != 0 && find_backend(NULL, name, &named) != EXIT_OK)
            return EXIT_USAGE;
    }
    bool all_pass = true;
    for (const lb_problem *const *each = lb_problems; *each; each++)
        all_pass &= check_problem(*each, given);
    return all_pass ? EXIT_OK : EXIT_FAILED;
}

static const char HELP[] =
    "Holds back ends against the oracle, and prints a small input for any that fails.\n\n"
    "  --backend NAME      only this one; may be repeated\n"
    "  --seed N            for the random cases (default 1)\n"
    "  --list-cases        print the edge cases and the random ones as JSON, and check nothing\n";

const command CHECK_COMMAND = {"check", "",        "hold the back ends against the oracle",
                               HELP,    run_check, .kind = CHECK};
