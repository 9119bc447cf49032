/* The timed cases: every back end in the registry, `auto`, parsing alone, and a problem's limit.
 *
 * One iteration is one whole solve: parse, allocate, play to each answer, release. Nothing is kept
 * between iterations, and the answers of every one are checked.
 */
#include "micro.h"
#include "shim.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum case_kind { SOLVE, PARSE, LIMIT } case_kind;

typedef struct timed_case {
    const micro_job *job;
    case_kind kind;
    const lb_backend *backend; /* NULL for `auto` */
} timed_case;

/* What the solves of one call from Google Benchmark found. */
typedef struct findings {
    lb_job solve;
    const timed_case *timed;
    lb_heap heap;
    lb_input input;
    lb_answer answers[MAX_ANSWERS];
    uint32_t threads;
    bench_state *clock; /* NULL while it is not running */
} findings;

/* Google Benchmark calls a case several times while it calibrates, so costly things live here. */
static uint32_t *future;
static const timed_case *inspected;
static double inspected_huge_bytes;
static int failures;

/* Counts the threads and, once per case and off the clock, the memory held on huge pages. */
static lb_status inspect(lb_job *solve, const void *state) {
    findings *found = (findings *)solve;
    if (solve->backend->threads_used) found->threads = solve->backend->threads_used(state);
    if (inspected == found->timed) return LB_OK;
    if (found->clock) bench_set_paused(found->clock, true);
    inspected = found->timed;
    inspected_huge_bytes = huge_page_bytes();
    if (found->clock) bench_set_paused(found->clock, false);
    return LB_OK;
}

static lb_status solve(const timed_case *self, findings *found) {
    const micro_job *job = self->job;
    lb_allocator *memory = &found->heap.allocator;
    if (self->kind == LIMIT && !future) return LB_NO_MEMORY;
    if (self->kind == LIMIT)
        return job->problem->replay(&job->input, job->options.last, future, memory, found->answers,
                                    job->answer_count);

    lb_message message;
    lb_status status = lb_parse(job->problem->id, job->source.text, job->source.length, memory,
                                &found->input, &message);
    if (status != LB_OK) return status;
    found->solve.backend = self->backend;
    if (self->kind == SOLVE) status = lb_run(&found->solve, &found->heap);
    lb_input_release(&found->input, memory);
    return status;
}

/* Errors begin with the status that the report gives the row. */
static void fail(bench_state *state, const char *message) {
    failures++;
    bench_fail(state, message);
}

static void fail_as_wrong(bench_state *state, const findings *found, size_t count) {
    char message[16 + MAX_ANSWERS * 44] = "wrong:";
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(message);
        snprintf(message + used, sizeof message - used, " %" PRIu64 "=%" PRIu64,
                 found->answers[i].at, found->answers[i].value);
    }
    fail(state, message);
}

static bool solve_and_check(bench_state *state, const timed_case *self, findings *found) {
    const micro_job *job = self->job;
    lb_status status = solve(self, found);
    if (status == LB_NO_MEMORY || status == LB_OVER_LIMIT) {
        fail(state, "over-memory: needs more than the memory budget");
    } else if (status != LB_OK) {
        fail(state, "crashed: the back end reported a failure");
    } else if (found->heap.held != 0) {
        fail(state, "crashed: the back end did not release all of its memory");
    } else if (self->kind != PARSE &&
               memcmp(found->answers, job->expected, job->answer_count * sizeof(lb_answer)) != 0) {
        fail_as_wrong(state, found, job->answer_count);
    } else {
        return true;
    }
    return false;
}

static void run_case(bench_state *state, const void *argument) {
    const timed_case *self = argument;
    const micro_job *job = self->job;
    findings found = {.timed = self, .threads = 1};
    found.heap = lb_heap_make(job->budget, job->pages);
    found.solve = (lb_job){.input = &found.input,
                           &job->options,
                           &found.heap.allocator,
                           found.answers,
                           job->answer_count,
                           .on_end = inspect};
    for (size_t i = 0; i < job->answer_count; i++) found.answers[i].at = job->expected[i].at;
    if (self->kind == LIMIT && !future) future = record_values(job);
    if (job->warm_up && !solve_and_check(state, self, &found)) return;

    double before[COUNTER_COUNT], after[COUNTER_COUNT];
    uint64_t solves = 0;
    found.clock = state;
    counters_read(before);
    for (; bench_keep_running(state); solves++)
        if (!solve_and_check(state, self, &found)) return;
    counters_read(after);

    for (int i = 0; i < COUNTER_COUNT; i++)
        if (before[i] >= 0 && after[i] >= 0)
            bench_set_counter(state, COUNTER_NAMES[i], (after[i] - before[i]) / (double)solves);
    bench_set_counter(state, "peak_bytes", (double)found.heap.peak);
    bench_set_counter(state, "threads_used", found.threads);
    if (inspected == self && inspected_huge_bytes >= 0)
        bench_set_counter(state, "huge_page_bytes", inspected_huge_bytes);
    if (found.solve.backend) bench_set_label(state, found.solve.backend->name);
}

static void add_case(timed_case *slot, timed_case value, const char *name) {
    if (value.job->only && strcmp(value.job->only, name) != 0) return;
    *slot = value;
    bench_register(name, run_case, slot, value.job->iterations);
}

int time_cases(const micro_job *job) {
    timed_case *cases = calloc(lb_backend_count() + 3, sizeof *cases);
    if (!cases) return EXIT_TOO_BIG;
    timed_case *slot = cases;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle == job->problem->id && !lb_backend_skipped(backend))
            add_case(slot++, (timed_case){job, SOLVE, backend}, backend->name);
    }
    /* No back end can have a '+' in its name. */
    add_case(slot++, (timed_case){job, SOLVE, NULL}, "auto");
    add_case(slot++, (timed_case){job, PARSE, NULL}, "+parse");
    if (job->problem->replay) add_case(slot, (timed_case){job, LIMIT, NULL}, "+limit");

    counters_open();
    size_t matched = bench_run();
    free(future);
    free(cases);
    /* Google Benchmark itself counts neither of these as a failure. */
    if (matched > 0) return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    return FAIL(EXIT_USAGE, "no case that can run here matches");
}
