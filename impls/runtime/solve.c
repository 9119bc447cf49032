#include "runtime/solve.h"

/* Back ends trust their arguments, so a caller's mistakes stop here. */
static lb_status validate(const lb_backend *backend, const lb_input *input,
                          const lb_options *options, const lb_answer *answers, size_t count) {
    if (!backend || lb_backend_skipped(backend) || backend->puzzle != input->puzzle ||
        options->size < offsetof(lb_options, threads) + sizeof options->threads)
        return LB_BAD_INPUT;

    bool is_game = input->puzzle == LB_DAY15;
    if (options->last > (is_game ? LB_MAX_TURNS : LB_MAX_DAYS)) return LB_OVER_LIMIT;
    if (options->threads > LB_MAX_THREADS) return LB_OVER_LIMIT;
    if (is_game && input->count > LB_MAX_STARTING_NUMBERS) return LB_OVER_LIMIT;
    if (is_game && (input->count == 0 || options->last == 0)) return LB_BAD_INPUT;

    uint64_t earliest = is_game ? 1 : 0;
    for (size_t i = 0; i < count; i++) {
        if (answers[i].at < earliest || answers[i].at > options->last) return LB_BAD_INPUT;
        earliest = answers[i].at;
    }
    return LB_OK;
}

static lb_status play(const lb_backend *backend, void *state, uint64_t left,
                      lb_observer *observer) {
    lb_status status;
    do {
        uint64_t steps = observer->piece && observer->piece < left ? observer->piece : left;
        status = backend->advance(state, steps, observer->spoken);
        if (status == LB_OK && steps > 0 && observer->on_progress)
            status = observer->on_progress(observer, state, steps);
        left -= steps;
    } while (status == LB_OK && left > 0);
    return status;
}

lb_status lb_solve_observed(const lb_backend *backend, const lb_input *input,
                            const lb_options *options, lb_allocator *memory, lb_answer *answers,
                            size_t count, lb_observer *observer) {
    void *state = NULL;
    lb_status status = backend->create(input, options, memory, &state);
    if (status != LB_OK) return status;
    if (observer->on_progress) status = observer->on_progress(observer, state, 0);

    uint64_t reached = 0;
    for (size_t i = 0; i < count && status == LB_OK; i++) {
        status = play(backend, state, answers[i].at - reached, observer);
        if (status == LB_OK) answers[i].value = backend->result(state).value;
        reached = answers[i].at;
    }
    if (observer->on_end) observer->on_end(observer, state, status);
    backend->destroy(state);
    return status;
}

lb_status lb_solve(const lb_backend *backend, const lb_input *input, const lb_options *options,
                   lb_allocator *memory, lb_answer *answers, size_t count) {
    lb_status status = validate(backend, input, options, answers, count);
    if (status != LB_OK) return status;
    return lb_solve_observed(backend, input, options, memory, answers, count, &(lb_observer){0});
}
