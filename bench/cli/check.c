/* layoutbench check */
#include "check/check.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/write.h"
#include "cli.h"

enum { RANDOM_CASES = 40 };

static const lb_puzzle PUZZLES[] = {LB_DAY15, LB_DAY24};

/* Written in advance, since a signal handler may do little more than write it. */
static char crash_report[200];

static void report_crash(int number) {
    (void)number;
    ssize_t written = write(STDOUT_FILENO, crash_report, strlen(crash_report));
    (void)written;
    _exit(EXIT_FAILED);
}

static void report_crashes(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < LB_COUNT(signals); i++) signal(signals[i], report_crash);
}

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

static void print_failure(const lb_backend *backend, lb_case test) {
    lb_verdict verdict = lb_shrink(backend, &test);
    const char *unit = backend->puzzle == LB_DAY15 ? "turn" : "day";
    printf("FAILED on \"%s\"\n", test.name);
    printf("The first difference is on %s %" PRIu64 ": %s.\n", unit, verdict.at, verdict.how);
    printf("The smallest failing input found, for --%ss %" PRIu64 ":\n", unit, test.last);
    lb_write_input(stdout, &test.input, "\n");
    lb_case_free(&test);
}

static bool passes(const lb_backend *backend, lb_case *cases, size_t count, uint64_t seed) {
    size_t declined = 0;
    for (size_t i = 0; i < count; i++) {
        if (!cases[i].name[0]) cases[i] = lb_case_make(backend->puzzle, i, seed);
        snprintf(crash_report, sizeof crash_report, "FAILED: crashed on \"%s\"\n", cases[i].name);
        lb_verdict verdict = lb_check(backend, &cases[i]);
        declined += verdict.outcome == LB_DECLINED;
        if (verdict.outcome != LB_DIFFERED) continue;
        print_failure(backend, lb_case_make(backend->puzzle, i, seed));
        return false;
    }
    printf("passed %zu cases", count - declined);
    if (declined) printf(", and declined %zu as too wide for its memory", declined);
    putchar('\n');
    return true;
}

/* The cases are kept from one back end to the next, so that the oracle plays each only once. */
static bool check_puzzle(lb_puzzle puzzle, const char *only, uint64_t seed) {
    size_t count = lb_edge_case_count(puzzle) + RANDOM_CASES;
    lb_case *cases = lb_must_have(calloc(count, sizeof *cases));
    bool all_pass = true;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != puzzle || (only && strcmp(backend->name, only) != 0)) continue;
        printf("day%d  %-14s ", (int)puzzle, backend->name);
        fflush(stdout);
        if (lb_backend_skipped(backend)) {
            printf("skipped: %s\n", lb_backend_skipped(backend));
        } else {
            all_pass &= passes(backend, cases, count, seed);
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
    const char *only = given->backend && strcmp(given->backend, "all") != 0 ? given->backend : NULL;
    const lb_backend *named = NULL;
    if (only && find_backend((lb_puzzle)0, only, &named) != EXIT_OK) return EXIT_USAGE;

    report_crashes();
    bool all_pass = true;
    for (size_t p = 0; p < LB_COUNT(PUZZLES); p++)
        all_pass &= check_puzzle(PUZZLES[p], only, given->seed);
    return all_pass ? EXIT_OK : EXIT_FAILED;
}
