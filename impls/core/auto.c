/* Which back end `auto` takes, and what happens when memory runs out. */
#include <string.h>

#include "core/problem.h"
#include "core/registry.h"
#include "core/solve.h"

/* A back end with no preference needs less than the others only while its data stays about as small
 * as the input. Stopping it there spares the user a long wait for a second failure. */
enum { TRIAL_BYTES = 4 << 20, TRIAL_BYTES_AN_ITEM = 512 };

enum { MOST_LAYOUTS = 64 };

static bool can_solve(const lb_backend *backend, lb_puzzle puzzle) {
    return backend->puzzle == puzzle && !lb_backend_skipped(backend);
}

/* The root of a lesson is its slowest step, so it comes last. The names settle any other tie, so
 * that the choice does not depend on the order of the registry. */
static bool is_preferred_to(const lb_backend *backend, const lb_backend *other) {
    if (!other) return true;
    if (backend->preference != other->preference) return backend->preference > other->preference;
    if (backend->builds_on && !other->builds_on) return true;
    if (!backend->builds_on && other->builds_on) return false;
    return strcmp(backend->name, other->name) < 0;
}

const lb_backend *lb_backend_preferred(lb_puzzle puzzle, uint32_t traits) {
    const lb_backend *best = NULL;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        bool suits = can_solve(*each, puzzle) && ((*each)->traits & traits) == traits;
        if (suits && is_preferred_to(*each, best)) best = *each;
    }
    return best;
}

/* The last resort: of those that hold no empty space, the one whose memory grows most slowly. */
static const lb_backend *most_frugal(const lb_problem *problem, const lb_input *input) {
    lb_options longest = {sizeof longest, problem->most, 1};
    const lb_backend *best = NULL;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        const lb_backend *backend = *each;
        if (!backend->preference || !can_solve(backend, problem->id)) continue;
        if (backend->traits & LB_BOUNDED) continue;
        if (!best || backend->estimate(input, &longest) < best->estimate(input, &longest))
            best = backend;
    }
    return best ? best : lb_backend_preferred(problem->id, 0);
}

const lb_backend *lb_backend_choose(const lb_input *input, const lb_options *options,
                                    uint64_t budget) {
    const lb_problem *problem = lb_problem_of(input->puzzle);
    if (!problem) return NULL;
    bool is_long = problem->is_long_job && problem->is_long_job(input, options->last);

    const lb_backend *best = NULL, *asked = NULL;
    bool fits = false;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        const lb_backend *backend = *each;
        if (!backend->preference || !can_solve(backend, problem->id)) continue;
        if (is_long != (bool)(backend->traits & LB_FOR_LONG_JOBS)) continue;
        if (!is_preferred_to(backend, best)) continue;

        /* An estimate may read the whole input, so one that back ends share is made once. */
        if (!asked || backend->estimate != asked->estimate)
            fits = backend->estimate(input, options) <= budget;
        asked = backend;
        if (fits) best = backend;
    }
    return best ? best : most_frugal(problem, input);
}

/* A job whose estimate is over the budget is refused at once. */
static lb_status play_within(lb_job *job, const lb_heap *heap) {
    uint64_t least =
        heap->budget == UINT64_MAX ? 0 : job->backend->estimate(job->input, job->options);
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

/* Back ends that share an estimate share a layout, and would fail alike. */
static const lb_backend *best_untried(const lb_backend *const *tried, size_t count) {
    const lb_backend *best = NULL;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        bool is_new = can_solve(*each, tried[0]->puzzle);
        for (size_t i = 0; i < count; i++) is_new &= tried[i]->estimate != (*each)->estimate;
        if (is_new && is_preferred_to(*each, best)) best = *each;
    }
    return best;
}

/* Starts the job again in each other layout, until one has memory enough. */
static lb_status fall_back(lb_job *job, lb_heap *heap) {
    uint64_t budget = heap->budget;
    uint64_t trial = heap->held + TRIAL_BYTES + TRIAL_BYTES_AN_ITEM * (uint64_t)job->input->count;
    const lb_backend *tried[MOST_LAYOUTS] = {job->backend};
    lb_job furthest = *job;
    for (size_t count = 1; count < MOST_LAYOUTS; count++) {
        job->backend = tried[count] = best_untried(tried, count);
        if (!job->backend) break;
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
    bool any_layout = !job->backend || job->backend->traits & LB_DELEGATES;
    if (!job->backend)
        job->backend = lb_backend_choose(job->input, job->options, heap->budget - heap->held);
    lb_status status = play_within(job, heap);
    return status == LB_NO_MEMORY && any_layout ? fall_back(job, heap) : status;
}
