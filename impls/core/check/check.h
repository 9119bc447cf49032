/* Compares a back end with the oracle, on edge cases and on seeded random ones. */
#pragma once

#include "core/problem.h"

/* Everything here aborts if memory runs out. */
typedef struct lb_case {
    const lb_problem *problem;
    char name[64];
    char *text;
    lb_input input;
    uint64_t last;
    unsigned traits;

    /* The oracle's answers for each step, worked out at the first need. */
    uint64_t *values, *prints;
} lb_case;

/* A problem's cases are numbered with the cheap ones first, so that most faults show at once: the
 * edge cases, then LB_RANDOM_CASES that follow from the seed, then those with LB_STRESS. */
enum { LB_RANDOM_CASES = 40 };
size_t lb_edge_case_count(const lb_problem *problem);
size_t lb_case_count(const lb_problem *problem);
lb_case lb_case_make(const lb_problem *problem, size_t index, uint64_t seed);

lb_case lb_case_from(const lb_problem *problem, const lb_edge_case *recipe, uint64_t random);
void lb_case_free(lb_case *test);

typedef struct lb_verdict {
    /* Only a checker that watches from outside can see the last two. */
    enum { LB_AGREED, LB_DECLINED, LB_DIFFERED, LB_DIED, LB_HUNG } outcome;
    uint64_t at; /* the first step that was seen to differ */
    char how[200];
    bool coped; /* it was refused an allocation, and still gave the right answer */
} lb_verdict;

/* Works out the oracle's answers, if the case does not have them yet. */
void lb_case_solve(lb_case *test);

/* Plays the case a step at a time, in uneven pieces and in one go, and compares every value
 * and fingerprint. A failure or a leak counts as a difference. */
typedef lb_verdict lb_checker(const lb_backend *backend, lb_case *test);
lb_checker lb_check;

/* Makes a case that differs or dies as small as it can while it still does. */
lb_verdict lb_shrink(lb_checker *check, const lb_backend *backend, lb_case *test);
