#include "core/solve.h"

#include "core/auto.h"
#include "core/problem.h"

/* A back end with no preference needs less than the others only while its data stays about as small
 * as the input. Stopping it there spares the user a long wait for a second failure. */
enum { TRIAL_BYTES = 4 << 20, TRIAL_BYTES_AN_ITEM = 512 };

enum { MOST_LAYOUTS = 64 };

/* A job whose estimate is over the budget is refused at once. */
static lb_status play_within(lb_job *job, const lb_heap *heap) {
    uint64_t least = 0;
    if (heap->budget != UINT64_MAX) least = job->backend->estimate(job->input, job->options);
    if (least > heap->budget - heap->held) {
        job->stage = LB_STARTING;
        job->at = 0;
        job->needed = LB_MIN(least, UINT64_MAX / 2) + heap->held;
        return LB_NO_MEMORY;
    }
    lb_status status = lb_play(job);
    job->needed = heap->wanted;
    return status;
}

/* Starts the job again in each other layout, until one has memory enough. */
static lb_status fall_back(lb_job *job, lb_heap *heap) {
    uint64_t budget = heap->budget;
    uint64_t trial = heap->held + TRIAL_BYTES + TRIAL_BYTES_AN_ITEM * (uint64_t)job->input->count;
    const lb_backend *tried[MOST_LAYOUTS] = {job->backend};
    lb_job furthest = *job;
    for (size_t count = 1; count < MOST_LAYOUTS; count++) {
        job->backend = lb_backend_untried(tried, count);
        if (!job->backend) break;
        tried[count] = job->backend;

        heap->budget = job->backend->preference ? budget : LB_MIN(trial, budget);
        lb_status status = play_within(job, heap);
        heap->budget = budget;
        if (status != LB_NO_MEMORY) return status;
        if (job->backend->preference && job->at > furthest.at) furthest = *job;
    }
    *job = furthest;
    job->fell_back = true;
    return LB_NO_MEMORY;
}

lb_status lb_run(lb_job *job, lb_heap *heap) {
    bool any_layout = !job->backend || (job->backend->traits & LB_DELEGATES);
    if (!job->backend)
        job->backend = lb_backend_choose(job->input, job->options, heap->budget - heap->held);
    lb_status status = play_within(job, heap);
    if (status == LB_NO_MEMORY && any_layout) return fall_back(job, heap);
    return status;
}

/* Where the first released options end. */
#define FIRST_OPTIONS_SIZE (offsetof(lb_options, threads) + sizeof(uint32_t))

/* Back ends trust their arguments, so a caller's mistakes stop here. */
static lb_status validate(const lb_job *job) {
    const lb_problem *problem = lb_problem_of(job->input->puzzle);
    const lb_options *options = job->options;
    if (!problem || !job->backend) return LB_BAD_INPUT;
    if (lb_backend_skipped(job->backend)) return LB_BAD_INPUT;
    if (job->backend->puzzle != problem->id) return LB_BAD_INPUT;
    if (options->size < FIRST_OPTIONS_SIZE) return LB_BAD_INPUT;

    if (options->last > problem->most || options->threads > LB_MAX_THREADS) return LB_OVER_LIMIT;
    if (problem->most_items && job->input->count > problem->most_items) return LB_OVER_LIMIT;
    if (job->input->count < problem->least_items) return LB_BAD_INPUT;
    if (options->last < problem->first) return LB_BAD_INPUT;

    uint64_t earliest = problem->first;
    for (size_t i = 0; i < job->answer_count; i++) {
        uint64_t at = job->answers[i].at;
        if (at < earliest || at > options->last) return LB_BAD_INPUT;
        earliest = at;
    }
    return LB_OK;
}

lb_status lb_solve(const lb_backend *backend, const lb_input *input, const lb_options *options,
                   lb_allocator *memory, lb_answer *answers, size_t count) {
    lb_job job = {
        .backend = backend,
        .input = input,
        .options = options,
        .memory = memory,
        .answers = answers,
        .answer_count = count,
    };
    lb_status status = validate(&job);
    if (status != LB_OK) return status;

    /* The budget of a caller's allocator can't be seen, so only its refusals count. */
    lb_heap unlimited = {.budget = UINT64_MAX};
    return lb_run(&job, &unlimited);
}
