/* What the files of layoutbench-micro share. */
#ifndef MICRO_H
#define MICRO_H

#include "layoutbench.h"

enum { MAX_ANSWERS = 8, EXIT_USAGE = 2, EXIT_TOO_BIG = 3 };

/* One workload, and how to run it. */
typedef struct micro_job {
    lb_puzzle puzzle;
    char *text;
    size_t length;
    lb_input input; /* for set-up only: a timed solve parses `text` itself */
    lb_answer expected[MAX_ANSWERS];
    size_t answer_count;
    lb_options options;
    uint64_t budget;
    lb_pages pages;
    uint64_t iterations; /* 0 lets Google Benchmark choose */
    bool warm_up;        /* one checked solve before the clock starts */
} micro_job;

/* cases.c: times the case named `only`, or all of them if it is NULL. Returns the exit code. */
int time_cases(const micro_job *job, const char *only);

/* counters.c */
enum { PAGE_FAULTS, CYCLES, CACHE_MISSES, BRANCH_MISSES, COUNTER_COUNT };
extern const char *const COUNTER_NAMES[COUNTER_COUNT];
/* NULL if the hardware counters work, else why not. Page faults always do. */
const char *counters_open(void);
/* Totals for this process and its threads so far; negative where there is no counter. */
void counters_read(double totals[COUNTER_COUNT]);
/* Bytes of this process now on huge pages; negative if the system does not say. */
double huge_page_bytes(void);

/* future.c: every number that a Day 15 game speaks, for the caller to free, or NULL. */
uint32_t *future_record(const micro_job *job);
lb_status future_replay(const micro_job *job, const uint32_t *future, lb_allocator *memory,
                        lb_answer *answers);
int print_reads(const micro_job *job);

/* latency.c */
int print_latency(uint64_t largest);

/* spawn.c */
int spawn_and_measure(const char *report_path, char **command);

#endif
