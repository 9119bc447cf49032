/* layoutbench check */
#include "check/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/write.h"
#include "cli.h"
#include "isolate.h"

enum { RANDOM_CASES = 40, FULL_SIZE_BYTES = 1 << 30 };

static const lb_puzzle PUZZLES[] = {LB_DAY15, LB_DAY24};

static void list_cases(void) {
    const char *separator = "[";
    for (size_t p = 0; p < LB_COUNT(PUZZLES); p++) {
        for (size_t i = 0; i < lb_edge_case_count(PUZZLES[p]); i++, separator = ",") {
            lb_case test = lb_case_make(PUZZLES[p], i, 0);
            printf("%s\n  {\"puzzle\": \"day%d\", \"name\": ", separator, (int)PUZZLES[p]);
            write_json_string(stdout, test.name);
            printf(", \"last\": %" PRIu64 ", \"input\": \"", test.last);
            lb_write_input(stdout, &test.input, "\\n");
            fputs("\"}", stdout);
            lb_case_free(&test);
        }
    }
    puts("\n]");
}

/* The cheap cases come first, so that most faults show at once. */
static lb_case make_case(lb_puzzle puzzle, size_t index, uint64_t seed) {
    size_t cheap = lb_edge_case_count(puzzle) + RANDOM_CASES;
    return index < cheap ? lb_case_make(puzzle, index, seed)
                         : lb_stress_case_make(puzzle, index - cheap);
}

static void print_failure(const lb_backend *backend, lb_case test, lb_verdict verdict) {
    printf("FAILED on \"%s\"\n", test.name);
    bool shrunk = false;
    if (verdict.outcome != LB_HUNG && !(test.traits & LB_FULL_SIZE)) {
        lb_verdict smallest = lb_shrink(check_isolated_quietly, backend, &test);
        shrunk = smallest.outcome == LB_DIFFERED || smallest.outcome == LB_DIED;
        if (shrunk) verdict = smallest;
    }
    const char *unit = backend->puzzle == LB_DAY15 ? "turn" : "day";
    if (verdict.outcome == LB_DIFFERED)
        printf("The first difference is on %s %" PRIu64 ": ", unit, verdict.at);
    printf("%s.\nThe %s, for --%ss %" PRIu64 ":\n", verdict.how,
           shrunk ? "smallest failing input found" : "input", unit, test.last);
    lb_write_input(stdout, &test.input, "\n");
    lb_case_free(&test);
}

static bool passes(const lb_backend *backend, lb_case *cases, size_t count, uint64_t seed) {
    size_t passed = 0, declined = 0;
    const char *left_out = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!cases[i].name[0]) cases[i] = make_case(backend->puzzle, i, seed);
        if (cases[i].traits & LB_FULL_SIZE && lb_memory_available() < FULL_SIZE_BYTES) {
            left_out = cases[i].name;
            continue;
        }
        lb_verdict verdict = check_isolated(backend, &cases[i]);
        if (verdict.outcome != LB_AGREED && verdict.outcome != LB_DECLINED) {
            print_failure(backend, make_case(backend->puzzle, i, seed), verdict);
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
static bool check_puzzle(lb_puzzle puzzle, const arguments *given) {
    size_t count = lb_edge_case_count(puzzle) + RANDOM_CASES + lb_stress_case_count(puzzle);
    lb_case *cases = lb_must_have(calloc(count, sizeof *cases));
    bool all_pass = true;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != puzzle || !is_asked_for(given, backend->name)) continue;
        printf("day%d  %-14s ", (int)puzzle, backend->name);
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

exit_code run_check(const arguments *given) {
    if (given->format == CASES) {
        list_cases();
        return EXIT_OK;
    }
    for (size_t i = 0; i < given->checked_count; i++) {
        const char *name = given->checked[i];
        const lb_backend *named = NULL;
        if (strcmp(name, "all") != 0 && find_backend((lb_puzzle)0, name, &named) != EXIT_OK)
            return EXIT_USAGE;
    }
    bool all_pass = true;
    for (size_t p = 0; p < LB_COUNT(PUZZLES); p++) all_pass &= check_puzzle(PUZZLES[p], given);
    return all_pass ? EXIT_OK : EXIT_FAILED;
}
