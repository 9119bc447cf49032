/* Holds a back end against the oracle, on edge cases and on seeded random ones. */
#pragma once

#include "check/oracle.h"

enum {
    LB_MAY_DECLINE = 1, /* too wide for a bounded grid, so LB_NO_MEMORY is a fair reply */
    LB_HEAVY = 2,       /* takes slow back ends seconds, so it is played only in pieces */
    LB_FULL_SIZE = 4,   /* gets more memory, and takes too long to shrink */
    LB_REFUSALS = 8,    /* is played once for each allocation, which is refused */
};

typedef struct lb_case {
    char name[64];
    lb_input input; /* owned by the case */
    uint64_t last;
    unsigned traits;

    /* The oracle's answers, worked out at the first need. */
    uint32_t *spoken;
    lb_floor_print *prints;
} lb_case;

/* Cases below lb_edge_case_count are fixed, and all from there on are random. */
size_t lb_edge_case_count(lb_puzzle puzzle);
lb_case lb_case_make(lb_puzzle puzzle, size_t index, uint64_t seed);
void lb_case_free(lb_case *test);

/* The cases with LB_REFUSALS or LB_FULL_SIZE. They stand apart because of what they cost. */
size_t lb_stress_case_count(lb_puzzle puzzle);
lb_case lb_stress_case_make(lb_puzzle puzzle, size_t index);

/* For building a case by hand. Like everything here, they abort if memory runs out. */
void lb_case_add_number(lb_case *test, uint32_t number);
void lb_case_add_flip(lb_case *test, lb_tile tile);
void *lb_must_have(void *block);

typedef struct lb_verdict {
    /* Only a checker that watches from outside can see the last two. */
    enum { LB_AGREED, LB_DECLINED, LB_DIFFERED, LB_DIED, LB_HUNG } outcome;
    uint64_t at; /* the first turn or day that was seen to differ */
    char how[200];
    bool coped; /* it was refused an allocation, and still gave the right answer */
} lb_verdict;

/* Works out the oracle's answers, if the case does not have them yet. */
void lb_case_solve(lb_case *test);

/* Plays the case a step at a time, in uneven pieces and in one go, and compares every number
 * spoken or the set of black tiles. A failure or a leak counts as a difference. */
typedef lb_verdict lb_checker(const lb_backend *backend, lb_case *test);
lb_checker lb_check;

/* Makes a case that differs or dies as small as it can while it still does. */
lb_verdict lb_shrink(lb_checker *check, const lb_backend *backend, lb_case *test);
