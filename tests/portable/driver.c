/* Checks that need no test framework, so that they also run under TSan and qemu. Each walks the
 * registry. Usage: layoutbench-driver JOB... [runs=NAME]... [skips=NAME]... */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/check/check.h"
#include "same_parse.h"

static _Atomic int failures;

static void expect(bool holds, const lb_backend *backend, const char *what) {
    if (holds) return;
    printf("FAILED: %s: %s\n", backend ? backend->name : "-", what);
    failures++;
}

static lb_case case_named(lb_puzzle puzzle, const char *name) {
    for (size_t i = 0; i < lb_edge_case_count(lb_problem_of(puzzle)); i++) {
        lb_case test = lb_case_make(lb_problem_of(puzzle), i, 0);
        if (strcmp(test.name, name) == 0) return test;
        lb_case_free(&test);
    }
    printf("no case is named \"%s\"\n", name);
    exit(1);
}

static void for_each_backend(lb_case *test, void (*visit)(const lb_backend *, lb_case *)) {
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle == test->input.puzzle && !lb_backend_skipped(backend))
            visit(backend, test);
    }
    lb_case_free(test);
}

static void expect_agreement(const lb_backend *backend, lb_case *test) {
    /* An emulator takes minutes over these, and only a threaded back end has more to show. */
    if (test->traits & LB_HEAVY && !backend->threads_used) return;
    lb_verdict verdict = lb_check(backend, test);
    expect(verdict.outcome != LB_DIFFERED, backend, test->name);
    if (verdict.outcome == LB_DIFFERED) puts(verdict.how);
}

/* The two readers of Day 24 must give the same flips, whichever vector code this CPU runs. */
static void compare_readers(void) {
    static const char *const steps[] = {"e", "se", "sw", "w", "nw", "ne", "e\n"};
    char text[4096] = "";
    uint64_t random = 1;
    size_t length = 0;
    while (length < sizeof text - 3)
        length += (size_t)snprintf(text + length, 3, "%s", steps[lb_random(&random) % 7]);
    expect(readers_agree(text, length), NULL, "the readers differ");
}

static void agree(void) {
    enum { RANDOM_CASES = 6 };
    for (size_t p = 0; lb_problems[p]; p++) {
        for (size_t i = 0; i < lb_edge_case_count(lb_problems[p]) + RANDOM_CASES; i++) {
            lb_case test = lb_case_make(lb_problems[p], i, 1);
            for_each_backend(&test, expect_agreement);
        }
    }
    compare_readers();
}

static void *check_small_cases(void *unused) {
    lb_case game = case_named(LB_DAY15, "a large start, repeated");
    lb_case floor = case_named(LB_DAY24, "patches on word and vector edges");
    compare_readers();
    for_each_backend(&game, expect_agreement);
    for_each_backend(&floor, expect_agreement);
    return unused;
}

static void concurrent(void) {
    pthread_t other;
    if (pthread_create(&other, NULL, check_small_cases, NULL) != 0) exit(1);
    check_small_cases(NULL);
    pthread_join(other, NULL);
}

static void expect_same_floor_on_threads(const lb_backend *backend, lb_case *test) {
    if (!backend->threads_used) return;
    lb_case_solve(test);

    static const uint32_t limits[] = {1, 2, 3, LB_MAX_THREADS};
    for (size_t i = 0; i < LB_COUNT(limits); i++) {
        lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
        lb_options options = {sizeof options, test->last, limits[i]};
        void *state = NULL;
        if (backend->create(&test->input, &options, &heap.allocator, &state) != LB_OK) exit(1);
        expect(backend->advance(state, test->last, NULL) == LB_OK, backend, "advance failed");

        uint32_t used = backend->threads_used(state);
        expect(used <= limits[i], backend, "it used more threads than allowed");
        expect(used > 1 || limits[i] == 1 || backend->traits & LB_DELEGATES, backend,
               "it used no threads, so they are untested");

        uint64_t print = 0;
        test->problem->fingerprint(backend, state, &heap.allocator, &print);
        expect(print == test->prints[test->last], backend, "its floor depends on the threads");
        backend->destroy(state);
    }
}

static void threads(void) {
    lb_case test = case_named(LB_DAY24, "a wide floor");
    for_each_backend(&test, expect_same_floor_on_threads);
}

static void expect_refusals_reported(const lb_backend *backend, lb_case *test) {
    if (!(test->traits & LB_REFUSALS)) return;
    lb_verdict verdict = lb_check(backend, test);
    expect(verdict.outcome == LB_AGREED, backend, verdict.how);
    /* One that delegates may stay in its layout, if there is no memory to move. */
    expect(!verdict.coped || backend->traits & LB_DELEGATES, backend,
           "it hides a failed allocation");
}

static void allocations(void) {
    for (size_t p = 0; lb_problems[p]; p++) {
        for (size_t i = lb_edge_case_count(lb_problems[p]) + LB_RANDOM_CASES;
             i < lb_case_count(lb_problems[p]); i++) {
            lb_case test = lb_case_make(lb_problems[p], i, 0);
            for_each_backend(&test, expect_refusals_reported);
        }
    }
}

/* Guards against a run that passes because the back end in question was left out. */
static void expect_availability(const char *name, bool should_run) {
    const lb_backend *backend = lb_backend_find(LB_DAY24, name);
    expect(backend && !lb_backend_skipped(backend) == should_run, backend,
           should_run ? "it should run here" : "it should be skipped here");
}

static void run(const char *job) {
    static const struct {
        const char *name;
        void (*run)(void);
    } jobs[] = {{"agree", agree},
                {"concurrent", concurrent},
                {"threads", threads},
                {"allocations", allocations}};
    if (strncmp(job, "runs=", 5) == 0 || strncmp(job, "skips=", 6) == 0) {
        expect_availability(strchr(job, '=') + 1, job[0] == 'r');
        return;
    }
    for (size_t i = 0; i < LB_COUNT(jobs); i++) {
        if (strcmp(job, jobs[i].name) != 0) continue;
        jobs[i].run();
        return;
    }
    expect(false, NULL, "unknown job");
}

int main(int count, char **words) {
    expect(count > 1, NULL, "no job given");
    for (int i = 1; i < count; i++) {
        run(words[i]);
        printf("%s: %s\n", words[i], failures ? "FAILED" : "ok");
    }
    return failures ? 1 : 0;
}
