/* Writes the Day 24 simulator: one offline page that replays frames computed by a back end. */
#ifndef LAYOUTBENCH_SIMULATOR_H
#define LAYOUTBENCH_SIMULATOR_H

#include <stdio.h>

#include "layoutbench.h"

typedef struct simulation {
    const char *title; /* the input's name; any bytes, stays text */
    const lb_input *input;
    /* A line per flip: digits 0..5 for e, se, sw, w, nw, ne, each line ended by '\n'.
     * NUL-terminated. */
    const char *steps;
    uint64_t days;
    const lb_backend *backend;
    lb_allocator *memory;
} simulation;

/* The back end plays one day more than is asked for, so that the last day can show what flips
 * next. A request too large for a page gets LB_OVER_LIMIT and the number of days that would fit.
 * After any failure `message` has the cause, and what was written to `page` must be discarded. */
lb_status simulator_write(const simulation *job, FILE *page, lb_message *message);

#endif
