#include "core/auto.h"

#include <string.h>

#include "core/problem.h"
#include "core/registry.h"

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
        const lb_backend *backend = *each;
        bool has_traits = (backend->traits & traits) == traits;
        if (!has_traits || !can_solve(backend, puzzle)) continue;
        if (is_preferred_to(backend, best)) best = backend;
    }
    return best;
}

/* The last resort: of those that hold no empty space, the one whose memory grows most slowly. */
static const lb_backend *most_frugal(const lb_problem *problem, const lb_input *input) {
    lb_options longest = {.size = sizeof longest, .last = problem->most, .threads = 1};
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

    const lb_backend *best = NULL;
    const lb_backend *asked = NULL; /* the last that was asked whether it fits */
    bool fits = false;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        const lb_backend *backend = *each;
        if (!backend->preference || !can_solve(backend, problem->id)) continue;
        bool is_for_long_jobs = backend->traits & LB_FOR_LONG_JOBS;
        if (is_for_long_jobs != is_long) continue;
        if (!is_preferred_to(backend, best)) continue;

        /* An estimate may read the whole input, so one that back ends share is made once. */
        if (!asked || backend->estimate != asked->estimate)
            fits = backend->estimate(input, options) <= budget;
        asked = backend;
        if (fits) best = backend;
    }
    return best ? best : most_frugal(problem, input);
}

/* Back ends that share an estimate share a layout, and would fail alike. */
static bool has_layout_among(const lb_backend *backend, const lb_backend *const *others,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (others[i]->estimate == backend->estimate) return true;
    }
    return false;
}

const lb_backend *lb_backend_untried(const lb_backend *const *tried, size_t count) {
    const lb_backend *best = NULL;
    for (const lb_backend *const *each = lb_built_in; *each; each++) {
        const lb_backend *backend = *each;
        if (!can_solve(backend, tried[0]->puzzle)) continue;
        if (has_layout_among(backend, tried, count)) continue;
        if (is_preferred_to(backend, best)) best = backend;
    }
    return best;
}
