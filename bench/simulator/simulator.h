/* Writes the Day 24 simulator: one offline page that replays frames computed by a back end. */
#ifndef LAYOUTBENCH_SIMULATOR_H
#define LAYOUTBENCH_SIMULATOR_H

#include <stdio.h>

#include "core/solve.h"

typedef struct simulation {
    lb_job job;        /* the caller fills in its back end and input */
    const char *title; /* the input's name; any bytes, stays text */
    /* A line per flip: digits 0..5 for e, se, sw, w, nw, ne, each line ended by '\n'.
     * NUL-terminated. */
    const char *steps;
    uint64_t days;

    lb_options options;
    FILE *file;
    uint64_t frames; /* written whole */
    uint64_t bytes;  /* those that count towards the page's limit */
} simulation;

/* The back end plays one day more than is asked for, so that the last day can show what flips
 * next. A request too large for a page gets LB_OVER_LIMIT and the number of days that would fit.
 * After any failure but LB_NO_MEMORY `message` has the cause.
 *
 * What was written to `file` must be discarded after a failure, and also if the job's back end has
 * changed, which it does if it was `auto`. */
lb_status simulator_write(simulation *page, lb_heap *heap, FILE *file, lb_message *message);

#endif
