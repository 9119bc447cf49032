/* One whole solve, with its progress bar and its printer. */
#include <inttypes.h>

#include "cli.h"
#include "progress.h"
#include "support/clock.h"

enum { SPOKEN_PIECE = 4096 };

typedef struct solver {
    lb_job job;
    const task *work;
    /* When `auto` runs out of memory it starts again with another back end, which must not print
     * the earlier steps a second time. */
    uint64_t next_printed;
    progress bar;
    FILE *stream;
    outcome *result;
} solver;

static void print_step(solver *run, lb_answer step) {
    uint64_t state = run->result->digest ^ step.value;
    run->result->digest = lb_random(&state);
    if (!run->stream || step.at != run->next_printed) return;
    run->work->printer->print_step(run->stream, step);
    run->next_printed++;
}

static bool prints_steps(const task *work) {
    return work->printer && work->printer->print_step;
}

static bool output_failed(const solver *run) {
    return run->stream && ferror(run->stream);
}

/* Prints the `steps` steps that were just played, and keeps the next piece small enough to print.
 */
static void print_piece(solver *run, const void *state, uint64_t steps) {
    lb_job *job = &run->job;
    if (job->spoken) {
        job->piece = LB_MIN(job->piece, SPOKEN_PIECE);
        uint64_t first = job->at - steps + 1;
        for (uint64_t i = 0; i < steps; i++)
            print_step(run, (lb_answer){.at = first + i, .value = job->spoken[i]});
    } else {
        /* The state tells only the value of its latest step, so the job must stop after each. */
        job->piece = LB_MIN(job->piece, 1);
        bool has_value = job->at >= run->work->given->problem->first;
        if (has_value) print_step(run, job->backend->result(state));
    }
}

static lb_status on_progress(lb_job *job, const void *state, uint64_t steps) {
    solver *run = (solver *)job;
    const task *work = run->work;
    const lb_problem *problem = work->given->problem;
    if (steps == 0) {
        progress_clear(&run->bar);
        run->bar = progress_start(work->show_progress, job->backend->name, problem->unit,
                                  work->options.last);
        run->result->digest = 0;
    } else {
        progress_update(&run->bar, job->at);
    }
    job->piece = run->bar.piece;
    if (!prints_steps(work)) return LB_OK;

    print_piece(run, state, steps);
    return output_failed(run) ? LB_FAILED : LB_OK;
}

static lb_status on_end(lb_job *job, const void *state) {
    solver *run = (solver *)job;
    const lb_printer *printer = run->work->printer;
    const lb_problem *problem = run->work->given->problem;
    progress_clear(&run->bar);
    if (job->backend->threads_used) run->result->threads = job->backend->threads_used(state);
    if (!printer || !printer->print_state) return LB_OK;
    if (run->stream) return printer->print_state(run->stream, job->backend, state, job->memory);
    if (!problem->fingerprint) return LB_OK;
    return problem->fingerprint(job->backend, state, job->memory, &run->result->digest);
}

static exit_code solve_parsed(solver *run, lb_heap *heap) {
    const lb_job *job = &run->job;
    lb_status status = lb_run(&run->job, heap);
    progress_clear(&run->bar);
    run->result->backend = job->backend;

    if (status == LB_OK) return EXIT_OK;
    if (status == LB_NO_MEMORY) return refuse_memory(run->work->given, job, heap);
    if (output_failed(run)) return EXIT_FAILED; /* main names the cause */
    return FAIL(exit_code_for(status), "%s failed with status %d after %s %" PRIu64,
                job->backend->name, (int)status, run->work->given->problem->unit, job->at);
}

exit_code run_task(task *work, const lb_backend *backend, FILE *stream, outcome *result) {
    const lb_problem *problem = work->given->problem;
    *result = (outcome){.threads = 1};
    for (size_t i = 0; i < work->answer_count; i++) result->answers[i].at = work->answers_at[i];
    lb_heap heap = lb_heap_make(work->budget, work->given->pages);
    lb_input input;
    lb_job job = {
        .backend = backend,
        .input = &input,
        .options = &work->options,
        .memory = &heap.allocator,
        .answers = result->answers,
        .answer_count = work->answer_count,
        .on_progress = on_progress,
        .on_end = on_end,
    };
    uint32_t spoken[SPOKEN_PIECE];
    if (problem->speaks && prints_steps(work)) job.spoken = spoken;
    solver run = {
        .job = job,
        .work = work,
        .next_printed = problem->first,
        .stream = stream,
        .result = result,
    };

    double started = lb_seconds_now();
    exit_code code = parse_source(problem, &work->source, &heap, &input, work->show_notice);
    work->show_notice = false;
    if (code != EXIT_OK) return code;
    code = solve_parsed(&run, &heap);
    lb_input_release(&input, &heap.allocator);
    result->seconds = lb_seconds_now() - started;
    result->peak_bytes = heap.peak;
    return code;
}
