/* One whole solve, with its progress bar and its printer. */
#include <inttypes.h>

#include "cli.h"
#include "progress.h"
#include "support/clock.h"

enum { SPOKEN_PIECE = 4096 };

typedef struct solver {
    lb_job job;
    const task *work;
    uint64_t next_printed; /* a step; one that ran out of memory may have printed those before */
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
    if (!work->printer || !work->printer->print_step) return LB_OK;

    job->piece = LB_MIN(job->piece, job->spoken ? SPOKEN_PIECE : 1);
    for (uint64_t i = 0; job->spoken && i < steps; i++)
        print_step(run, (lb_answer){job->at - steps + i + 1, job->spoken[i]});
    if (!job->spoken && job->at >= problem->first) print_step(run, job->backend->result(state));
    return run->stream && ferror(run->stream) ? LB_FAILED : LB_OK;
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
    if (run->stream && ferror(run->stream)) return EXIT_FAILED; /* main names the cause */
    return FAIL(exit_code_for(status), "%s failed with status %d after %s %" PRIu64,
                job->backend->name, (int)status, run->work->given->problem->unit, job->at);
}

exit_code run_task(task *work, const lb_backend *backend, FILE *stream, outcome *result) {
    const lb_problem *problem = work->given->problem;
    *result = (outcome){.threads = 1};
    for (size_t i = 0; i < work->answer_count; i++) result->answers[i].at = work->answers_at[i];
    lb_heap heap = lb_heap_make(work->budget, work->given->pages);
    lb_input input;
    solver run = {{backend, &input, &work->options, &heap.allocator, result->answers,
                   work->answer_count, .on_progress = on_progress, .on_end = on_end},
                  work,
                  problem->first,
                  .stream = stream,
                  .result = result};
    uint32_t spoken[SPOKEN_PIECE];
    if (problem->speaks && work->printer && work->printer->print_step) run.job.spoken = spoken;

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
