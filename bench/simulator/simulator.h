/* Writes the Day 24 simulator: one offline page that replays frames computed by a back end. */
#pragma once

#include "cli.h"

typedef struct simulation {
    lb_job job; /* the caller fills in its back end and input */
    const arguments *given;
    const char *title; /* the input's name; it may hold any bytes, and is shown as plain text */
    const char *steps; /* digits 0 to 5 for e, se, sw, w, nw and ne, and a full stop after a path */
    uint64_t days;

    /* simulator_write fills in the rest. */
    lb_options options;
    lb_answer last;
    FILE *file;
    uint64_t frames; /* written so far */
    uint64_t bytes;  /* written so far, of those that count towards the page's limit */
} simulation;

/* The back end plays one day more than is asked for, so that the last day can show what flips
 * next. A request too large for a page is told the number of days that would fit.
 *
 * What was written to `file` must be discarded after a failure, and also if the job's back end has
 * changed, which it does if it was `auto`. */
exit_code simulator_write(simulation *page, lb_heap *heap, FILE *file);
