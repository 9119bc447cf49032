#pragma once

#include <time.h>

static inline double lb_seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double lb_seconds_now(void) {
    return lb_seconds_on(CLOCK_MONOTONIC);
}
