/* Cuts a failing case down: fewer turns or days, fewer items, smaller items. */
#include <string.h>

#include "check/check.h"
#include "support/util.h"

/* Shrinking stops after this many checks, however far it has come. */
enum { MAX_ATTEMPTS = 2000 };

typedef struct shrinker {
    const lb_backend *backend;
    lb_case *best;
    lb_verdict verdict;
    int attempts;
} shrinker;

/* A copy without the `dropped` items from `first` on. */
static lb_case copy_without(const lb_case *test, size_t first, size_t dropped) {
    lb_case copy = {.input.puzzle = test->input.puzzle, .last = test->last};
    copy.traits = test->traits;
    memcpy(copy.name, test->name, sizeof copy.name);
    for (size_t i = 0; i < test->input.count; i++) {
        if (i >= first && i - first < dropped) continue;
        if (test->input.puzzle == LB_DAY15) {
            lb_case_add_number(&copy, test->input.numbers[i]);
        } else {
            lb_case_add_flip(&copy, test->input.flips[i]);
        }
    }
    return copy;
}

/* Takes the candidate, and makes it the best case if it still differs. */
static bool keep_if_failing(shrinker *work, lb_case candidate) {
    lb_verdict verdict = {0};
    if (work->attempts++ < MAX_ATTEMPTS) verdict = lb_check(work->backend, &candidate);
    if (verdict.outcome != LB_DIFFERED) {
        lb_case_free(&candidate);
        return false;
    }
    lb_case_free(work->best);
    *work->best = candidate;
    work->verdict = verdict;
    return true;
}

static bool stop_earlier(shrinker *work) {
    uint64_t earliest = work->best->input.puzzle == LB_DAY15 ? 1 : 0;
    uint64_t last = LB_MAX(work->verdict.at, earliest);
    if (last == work->best->last) last /= 2;
    if (last < earliest || last == work->best->last) return false;
    lb_case candidate = copy_without(work->best, 0, 0);
    candidate.last = last;
    return keep_if_failing(work, candidate);
}

static bool drop_items(shrinker *work) {
    size_t count_before = work->best->input.count;
    for (size_t run = count_before / 2; run > 0; run /= 2) {
        for (size_t first = 0; first < work->best->input.count && run < work->best->input.count;) {
            if (!keep_if_failing(work, copy_without(work->best, first, run))) first += run;
        }
    }
    return work->best->input.count < count_before;
}

static bool halve_numbers(shrinker *work) {
    bool changed = false;
    for (size_t i = 0; i < work->best->input.count && work->attempts < MAX_ATTEMPTS; i++) {
        uint32_t number = work->best->input.numbers[i];
        if (number == 0) continue;
        /* Equal numbers stay equal, since a repeat is often the cause. */
        lb_case candidate = copy_without(work->best, 0, 0);
        uint32_t *numbers = (uint32_t *)candidate.input.numbers;
        for (size_t j = 0; j < candidate.input.count; j++)
            numbers[j] /= numbers[j] == number ? 2 : 1;
        changed |= keep_if_failing(work, candidate);
    }
    return changed;
}

static bool move_towards_origin(shrinker *work) {
    lb_tile first = work->best->input.flips[0], by = {first.q / 2, first.r / 2};
    if (by.q == 0 && by.r == 0) return false;
    lb_case candidate = copy_without(work->best, 0, 0);
    lb_tile *flips = (lb_tile *)candidate.input.flips;
    for (size_t i = 0; i < candidate.input.count; i++)
        flips[i] = (lb_tile){flips[i].q - by.q, flips[i].r - by.r};
    return keep_if_failing(work, candidate);
}

lb_verdict lb_shrink(const lb_backend *backend, lb_case *test) {
    shrinker work = {backend, test, lb_check(backend, test), 0};
    bool is_game = test->input.puzzle == LB_DAY15;
    for (bool changed = work.verdict.outcome == LB_DIFFERED; changed;) {
        changed = stop_earlier(&work);
        changed |= drop_items(&work);
        if (test->input.count > 0)
            changed |= is_game ? halve_numbers(&work) : move_towards_origin(&work);
    }
    return work.verdict;
}
