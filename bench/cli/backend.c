/* Finds the back end that --backend names. */
#include <string.h>

#include "cli.h"

static bool belongs_to(const lb_backend *backend, const lb_problem *problem) {
    return !problem || backend->puzzle == problem->id;
}

static exit_code refuse_name(const lb_problem *problem, const char *name) {
    const char *names[MAX_NAMES];
    size_t count = 0;
    names[count++] = "all";
    if (problem) names[count++] = "auto";
    for (size_t i = 0; i < lb_backend_count() && count < MAX_NAMES; i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (belongs_to(backend, problem)) names[count++] = backend->name;
    }
    return refuse_unknown("back end", name, names, count);
}

exit_code find_backend(const lb_problem *problem, const char *name, const lb_backend **found) {
    *found = NULL;
    if (problem && strcmp(name, "auto") == 0) return EXIT_OK;

    const lb_problem *other_problem = NULL;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (strcmp(backend->name, name) != 0) continue;
        if (!belongs_to(backend, problem)) {
            other_problem = lb_problem_of(backend->puzzle);
            continue;
        }
        const char *reason = lb_backend_skipped(backend);
        if (reason) return FAIL(EXIT_USAGE, "%s can't run here: %s", name, reason);
        *found = backend;
        return EXIT_OK;
    }
    if (!other_problem) return refuse_name(problem, name);
    return FAIL(EXIT_USAGE, "%s is a back end for %s, not %s; `layoutbench list` shows them", name,
                other_problem->name, problem->name);
}
