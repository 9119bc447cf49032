#include "core/solve.h"

#include "core/first_writer.h"
#include "core/problem.h"

static lb_status advance_to(lb_job *job, void *state, uint64_t stop) {
    lb_status status;
    do {
        uint64_t steps = job->piece ? LB_MIN(job->piece, stop - job->at) : stop - job->at;
        status = job->backend->advance(state, steps, job->spoken);
        job->at = status == LB_OK ? job->at + steps : job->backend->result(state).at;
        if (status == LB_OK && steps > 0 && job->on_progress)
            status = job->on_progress(job, state, steps);
    } while (status == LB_OK && job->at < stop);
    return status;
}

lb_status lb_play(lb_job *job) {
    void *state = NULL;
    job->stage = LB_STARTING;
    job->at = 0;
    double size = (double)job->input->count * (double)job->options->last;
    first_writer memory = first_writer_for(job->memory, size, "");
    lb_status status = job->backend->create(job->input, job->options, &memory.allocator, &state);
    if (status != LB_OK) return status;

    job->stage = LB_PLAYING;
    if (job->on_progress) status = job->on_progress(job, state, 0);
    for (size_t i = 0; i < job->answer_count && status == LB_OK; i++) {
        status = advance_to(job, state, job->answers[i].at);
        if (status == LB_OK) job->answers[i].value = job->backend->result(state).value;
    }
    if (status == LB_OK && job->on_end) {
        job->stage = LB_ENDING;
        status = job->on_end(job, state);
    }
    job->backend->destroy(state);
    return status;
}

/* Back ends trust their arguments, so a caller's mistakes stop here. */
static lb_status validate(const lb_job *job) {
    const lb_problem *problem = lb_problem_of(job->input->puzzle);
    const lb_options *options = job->options;
    if (!problem || !job->backend || lb_backend_skipped(job->backend) ||
        job->backend->puzzle != problem->id ||
        options->size < offsetof(lb_options, threads) + sizeof options->threads)
        return LB_BAD_INPUT;

    if (options->last > problem->most || options->threads > LB_MAX_THREADS) return LB_OVER_LIMIT;
    if (problem->most_items && job->input->count > problem->most_items) return LB_OVER_LIMIT;
    if (job->input->count < problem->least_items || options->last < problem->first)
        return LB_BAD_INPUT;

    uint64_t earliest = problem->first;
    for (size_t i = 0; i < job->answer_count; i++) {
        if (job->answers[i].at < earliest || job->answers[i].at > options->last)
            return LB_BAD_INPUT;
        earliest = job->answers[i].at;
    }
    return LB_OK;
}

lb_status lb_solve(const lb_backend *backend, const lb_input *input, const lb_options *options,
                   lb_allocator *memory, lb_answer *answers, size_t count) {
    lb_job job = {backend, input, options, memory, answers, .answer_count = count};
    lb_status status = validate(&job);
    /* A caller's allocator keeps its budget to itself. */
    return status == LB_OK ? lb_run(&job, &(lb_heap){.budget = UINT64_MAX}) : status;
}
