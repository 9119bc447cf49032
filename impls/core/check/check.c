#include "core/check/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/check/must.h"
#include "core/check/shrink.h"

enum {
    BUDGET_MIB = 256,
    FULL_SIZE_BUDGET_MIB = 2048,
    SINGLE_STEPS = 3000, /* after these, a trial that goes step by step plays the rest at once */
    SHRINK_ATTEMPTS = 2000,
};

typedef enum pace { STEP_BY_STEP, IN_PIECES, IN_ONE_GO } pace;

typedef struct trial {
    const lb_backend *backend;
    const lb_case *test;
    pace pace;
    lb_heap heap;
    void *state;
    lb_verdict verdict;
} trial;

/* Records a difference and gives false, so that it can be one `return`. */
LB_PRINTF(3, 4) static bool differ(trial *run, uint64_t at, const char *format, ...) {
    static const char *const paces[] = {"", " (advancing in pieces)", " (advancing in one go)"};
    char how[150];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(how, sizeof how, format, arguments);
    va_end(arguments);
    run->verdict = (lb_verdict){.outcome = LB_DIFFERED, .at = at};
    if (run->heap.fail_request) {
        snprintf(run->verdict.how, sizeof run->verdict.how,
                 "%s (allocation %" PRIu64 " was refused)", how, run->heap.fail_request);
    } else {
        snprintf(run->verdict.how, sizeof run->verdict.how, "%s%s", how, paces[run->pace]);
    }
    return false;
}

static bool succeeded(trial *run, lb_status status, const char *operation, uint64_t at) {
    if (status == LB_OK) return true;
    if (status != LB_NO_MEMORY) return differ(run, at, "%s gave status %d", operation, (int)status);
    bool may_decline = (run->test->traits & LB_MAY_DECLINE) || run->heap.fail_request;
    if (!may_decline)
        return differ(run, at, "%s ran out of its %" PRIu64 " MiB of memory", operation,
                      run->heap.budget >> 20);
    run->verdict.outcome = LB_DECLINED;
    return false;
}

static bool result_agrees(trial *run, uint64_t at, uint64_t expected) {
    lb_answer answer = run->backend->result(run->state);
    if (answer.at != at) return differ(run, at, "its result claims to be at %" PRIu64, answer.at);
    if (answer.value == expected) return true;
    return differ(run, at, "its result is %" PRIu64 ", not %" PRIu64, answer.value, expected);
}

static bool state_agrees(trial *run, uint64_t at) {
    const lb_case *test = run->test;
    if (at < test->problem->first) return true;
    if (!result_agrees(run, at, test->values[at])) return false;
    if (!test->prints) return true;

    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    uint64_t print = 0;
    lb_status status =
        test->problem->fingerprint(run->backend, run->state, &heap.allocator, &print);
    if (status != LB_OK) lb_abort_without_memory();
    if (print == test->prints[at]) return true;
    return differ(run, at, "its result is right, but not its state");
}

static bool steps_agree(trial *run, uint64_t from, uint64_t steps, bool listen) {
    const uint64_t *expected = run->test->values + from + 1;
    uint32_t *spoken = listen ? lb_must_have(calloc(steps + 1, sizeof *spoken)) : NULL;
    lb_status status = run->backend->advance(run->state, steps, spoken);
    bool agree = succeeded(run, status, "advance", from + steps);
    for (uint64_t i = 0; agree && listen && i < steps; i++) {
        if (spoken[i] != expected[i])
            agree = differ(run, from + i + 1, "it says %" PRIu32 ", not %" PRIu64, spoken[i],
                           expected[i]);
    }
    free(spoken);
    return agree && state_agrees(run, from + steps);
}

static uint64_t piece_size(const trial *run, uint64_t at, uint64_t *random) {
    if (run->pace == IN_ONE_GO) return UINT64_MAX;
    if (run->pace == STEP_BY_STEP) return at < SINGLE_STEPS ? 1 : UINT64_MAX;

    /* The ceiling is random too, so that small pieces are as likely as large ones. */
    int bits_in_last = 63 - __builtin_clzll(run->test->last | 2);
    int most_bits = LB_MIN(bits_in_last, 16);
    uint64_t ceiling = UINT64_C(1) << lb_random_between(random, 1, most_bits);
    return lb_random(random) % ceiling;
}

/* A back end may take another path when `spoken` is NULL, so pieces are played both ways. */
static bool should_listen(const trial *run, uint64_t at) {
    if (!run->test->problem->speaks) return false;
    if (run->pace == IN_PIECES) return at % 2 == 1;
    return run->pace == STEP_BY_STEP;
}

/* The first piece is empty, so that step 0 is compared too. */
static void play(trial *run) {
    uint64_t random = 0;
    uint64_t at = 0;
    uint64_t steps = 0;
    do {
        if (!steps_agree(run, at, steps, should_listen(run, at))) return;
        at += steps;
        uint64_t piece = piece_size(run, at, &random);
        steps = LB_MIN(piece, run->test->last - at);
    } while (at < run->test->last);
}

/* Refuses the allocation with the number `refused`, unless that is 0. */
static trial run_trial(const lb_backend *backend, const lb_case *test, pace chosen,
                       uint64_t refused) {
    trial run = {.backend = backend, .test = test, .pace = chosen};
    uint64_t mebibytes = test->traits & LB_FULL_SIZE ? FULL_SIZE_BUDGET_MIB : BUDGET_MIB;
    run.heap = lb_heap_make(mebibytes << 20, LB_PAGES_AUTO);
    run.heap.fail_request = refused;
    /* Three threads, so that the work does not divide evenly. */
    uint32_t threads = chosen == IN_PIECES ? 3 : 1;
    lb_options options = {.size = sizeof options, .last = test->last, .threads = threads};

    lb_status status = LB_NO_MEMORY;
    if (backend->estimate(&test->input, &options) <= run.heap.budget)
        status = backend->create(&test->input, &options, &run.heap.allocator, &run.state);
    if (succeeded(&run, status, "create", 0)) {
        play(&run);
        bool stopped_short = run.verdict.outcome == LB_DECLINED && test->last > 0;
        if (stopped_short && backend->result(run.state).at >= test->last)
            differ(&run, test->last,
                   "it ran out of memory, yet its result claims to be at the end");
        backend->destroy(run.state);
    }
    if (run.verdict.outcome != LB_DIFFERED && run.heap.held != 0)
        differ(&run, test->last, "it leaks, or releases a size that it did not allocate");
    return run;
}

/* After a refusal a back end must give LB_NO_MEMORY or the right answer, and release everything. */
static lb_verdict refuse_each_allocation(const lb_backend *backend, const lb_case *test) {
    enum { MOST_HEAVY_REQUESTS = 150, ONE_BY_ONE = 1000 };
    trial whole = run_trial(backend, test, IN_ONE_GO, 0);
    if (whole.verdict.outcome != LB_AGREED) return whole.verdict;
    /* A long case is left out if it makes many requests. Such a back end allocates at every step,
     * so the short cases already show every kind of request that it makes. */
    bool is_heavy = test->traits & LB_HEAVY;
    if (is_heavy && whole.heap.requests > MOST_HEAVY_REQUESTS) return whole.verdict;

    /* A back end that allocates every node would take hours, so later requests are sampled. */
    uint64_t request = 1;
    while (request <= whole.heap.requests) {
        lb_verdict verdict = run_trial(backend, test, IN_ONE_GO, request).verdict;
        if (verdict.outcome == LB_DIFFERED) return verdict;
        if (verdict.outcome == LB_AGREED) whole.verdict.coped = true;
        request += request < ONE_BY_ONE ? 1 : request / 16;
    }
    return whole.verdict;
}

lb_verdict lb_check(const lb_backend *backend, lb_case *test) {
    lb_case_solve(test);
    if (test->traits & LB_REFUSALS) return refuse_each_allocation(backend, test);
    if (test->traits & LB_HEAVY) return run_trial(backend, test, IN_PIECES, 0).verdict;
    lb_verdict verdict = {0};
    for (pace each = STEP_BY_STEP; each <= IN_ONE_GO && verdict.outcome == LB_AGREED; each++)
        verdict = run_trial(backend, test, each, 0).verdict;
    return verdict;
}

typedef struct suspect {
    lb_checker *check;
    const lb_backend *backend;
    lb_case *smallest;
    lb_verdict verdict;
    int attempts;
} suspect;

static lb_reply keep_if_failing(void *context, const char *text, uint64_t last) {
    suspect *self = context;
    if (self->attempts == SHRINK_ATTEMPTS) return LB_ENOUGH;
    self->attempts++;
    const lb_case *larger = self->smallest;
    lb_edge_case recipe = {
        .name = larger->name, .last = last, .text = text, .traits = larger->traits};
    lb_case test = lb_case_from(larger->problem, &recipe, 0);

    lb_verdict verdict = self->check(self->backend, &test);
    if (verdict.outcome != self->verdict.outcome) {
        lb_case_free(&test);
        return verdict.outcome == LB_HUNG ? LB_ENOUGH : LB_PASSES;
    }
    lb_case_free(self->smallest);
    *self->smallest = test;
    self->verdict = verdict;
    return LB_FAILS;
}

lb_verdict lb_shrink(lb_checker *check, const lb_backend *backend, lb_case *test) {
    suspect self = {.check = check, .backend = backend, .smallest = test};
    self.verdict = check(backend, test);
    if (self.verdict.outcome != LB_DIFFERED && self.verdict.outcome != LB_DIED) return self.verdict;
    lb_shrink_text(test->problem, test->text, test->last, false, keep_if_failing, &self);
    return self.verdict;
}
