/* Plays a job beforehand, for the two measurements that must know every step's value. */
#include "micro.h"

#include <stdlib.h>

uint32_t *record_values(const micro_job *job) {
    uint64_t bytes = (job->options.last + LB_LOOKAHEAD) * sizeof(uint32_t);
    if (bytes > job->budget) return NULL;
    uint32_t *values = calloc(1, bytes);
    if (!values) return NULL;

    lb_heap heap = lb_heap_make(job->budget - bytes, LB_PAGES_AUTO);
    lb_answer last = {.at = job->options.last};
    lb_job solve = {
        .backend = NULL, /* `auto` chooses */
        .input = &job->input,
        .options = &job->options,
        .memory = &heap.allocator,
        .answers = &last,
        .answer_count = 1,
        .spoken = values,
    };
    if (lb_run(&solve, &heap) == LB_OK) return values;
    free(values);
    return NULL;
}

int print_reads(const micro_job *job) {
    if (!job->problem->print_reads)
        return FAIL(EXIT_USAGE, "reads: %s does not say where its reads land", job->problem->name);
    uint32_t *values = record_values(job);
    if (!values) return FAIL(EXIT_TOO_BIG, "not enough memory to record the solve");
    job->problem->print_reads(stdout, &job->input, job->options.last, values);
    free(values);
    return EXIT_OK;
}
