#include "core/play.h"

#include "core/first_writer.h"

static lb_status advance_to(lb_job *job, void *state, uint64_t stop) {
    do {
        uint64_t steps = stop - job->at;
        if (job->piece) steps = LB_MIN(steps, job->piece);

        lb_status status = job->backend->advance(state, steps, job->spoken);
        if (status != LB_OK) {
            job->at = job->backend->result(state).at;
            return status;
        }
        job->at += steps;

        if (steps > 0 && job->on_progress) status = job->on_progress(job, state, steps);
        if (status != LB_OK) return status;
    } while (job->at < stop);
    return LB_OK;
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
