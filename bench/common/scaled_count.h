/* A hardware counter may share its register with others, and then counts only part of the time. */
#pragma once

#include <stdint.h>

/* As perf_event_open gives it, with TOTAL_TIME_ENABLED and TOTAL_TIME_RUNNING. */
typedef struct counter_reading {
    uint64_t count, time_enabled, time_running;
} counter_reading;

typedef struct scaled_count {
    counter_reading last;
    double total;
} scaled_count;

/* Gives the total so far, or -1 if the counter has not run since the last reading. Each interval is
 * scaled by its own share of the time, so that the difference of two totals is right. */
static inline double scaled_total(scaled_count *self, counter_reading now) {
    counter_reading last = self->last;
    self->last = now;
    double enabled = (double)(now.time_enabled - last.time_enabled);
    double running = (double)(now.time_running - last.time_running);
    double counted = (double)(now.count - last.count);
    if (running == 0 && enabled > 0) return -1;
    if (running > 0) self->total += counted * enabled / running;
    return self->total;
}
