/* What the files of layoutbench-micro share. */
#pragma once

#include "common.h"

enum { MAX_ANSWERS = 8 };

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

/* One workload, and how to run it. */
typedef struct micro_job {
    const lb_problem *problem;
    source source;
    lb_input input; /* for set-up only: a timed solve parses `source` itself */
    lb_answer expected[MAX_ANSWERS];
    size_t answer_count;
    lb_options options;
    uint64_t threads, budget;
    lb_pages pages;
    uint64_t iterations; /* 0 lets Google Benchmark choose */
    bool warm_up;        /* one checked solve before the clock starts */
    const char *only;    /* the one case to time, or NULL for all */
    bool fixed_size;     /* shrinking leaves the last step alone */
} micro_job;

/* cases.c: returns the exit code. */
int time_cases(const micro_job *job);

/* counters.c */
enum { PAGE_FAULTS, CYCLES, CACHE_MISSES, BRANCH_MISSES, COUNTER_COUNT };
extern const char *const COUNTER_NAMES[COUNTER_COUNT];
/* NULL if the hardware counters work, else why not. Page faults always do. */
const char *counters_open(void);
/* Totals for this process and its threads so far; negative where there is no counter. */
void counters_read(double totals[COUNTER_COUNT]);
/* Bytes of this process now on huge pages; negative if the system does not say. */
double huge_page_bytes(void);

/* record.c: every step's value, of a problem that speaks, for the caller to free; or NULL. */
uint32_t *record_values(const micro_job *job);
int print_reads(const micro_job *job);

/* vet.c: the seconds of a first and a second solve, and the bytes not from the allocator. */
int print_vetting(const micro_job *job, const lb_backend *backend);

/* stepper.c: the instructions of one solve. */
int print_instructions(const micro_job *job, const lb_backend *backend);

/* latency.c */
int touch_memory(uint64_t bytes, lb_pages pages);
int print_latency(uint64_t largest);

/* shrink.c */
int shrink_file(const micro_job *job);

/* spawn.c */
int spawn_and_measure(const char *report_path, char **command);
