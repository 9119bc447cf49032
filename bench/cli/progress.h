/* A bar on standard error, for solves that take over a second on a terminal. */
#pragma once

#include "layoutbench.h"

typedef struct progress {
    bool enabled;
    bool shown; /* it is on the screen now */
    const char *name;
    const char *unit;
    uint64_t total;
    uint64_t piece;                 /* steps to play between two looks at the clock */
    double started, updated, drawn; /* readings of the clock, in seconds */
} progress;

/* When it is not enabled, the piece is the whole job and the bar costs nothing. */
progress progress_start(bool enabled, const char *name, const char *unit, uint64_t total);
void progress_update(progress *bar, uint64_t done);
void progress_clear(progress *bar);
