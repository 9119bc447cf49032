/* One run of the user's program loads this, and all its clocks then run fast.
 *
 * So whatever it prints of times, rates or dates is sure to differ from its other runs, and is left
 * out when results are compared. Otherwise "took 1 s" would be taken for a result.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

enum { SPEED = 173, CLOCKS = 16 };
#define NANOSECONDS INT64_C(1000000000)
/* A year and a month, a day, an hour, a minute and a second, so that every part of a date moves. */
#define SECONDS_AHEAD INT64_C(34304461)

static void *real(const char *name) {
    return dlsym(RTLD_NEXT, name);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    static int (*read_clock)(clockid_t, struct timespec *);
    static int64_t starts[CLOCKS];
    if (!read_clock) *(void **)&read_clock = real("clock_gettime");
    int failed = read_clock(clock, time);
    if (failed || clock < 0 || clock >= CLOCKS) return failed;

    int64_t now = time->tv_sec * NANOSECONDS + time->tv_nsec;
    int is_cpu_time = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    if (!starts[clock] && !is_cpu_time) starts[clock] = now;
    int64_t fast = starts[clock] + (now - starts[clock]) * SPEED;
    time->tv_sec = (time_t)(fast / NANOSECONDS);
    time->tv_nsec = (long)(fast % NANOSECONDS);
    return 0;
}

/* Only these two calls jump ahead, since a deadline is nearly always taken from the one above. */
int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    (void)zone;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    time->tv_sec = now.tv_sec + SECONDS_AHEAD;
    time->tv_usec = now.tv_nsec / 1000;
    return 0;
}

time_t time(time_t *result) {
    struct timeval now;
    gettimeofday(&now, NULL);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}

clock_t clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (clock_t)(now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (NANOSECONDS / CLOCKS_PER_SEC));
}

/* Each of these times grows by a second more, since it may well be 0. */
static void speed_up(struct timeval *time) {
    int64_t microseconds = (time->tv_sec * INT64_C(1000000) + time->tv_usec) * SPEED;
    time->tv_sec = (time_t)(microseconds / 1000000 + 1);
    time->tv_usec = (suseconds_t)(microseconds % 1000000);
}

int getrusage(__rusage_who_t who, struct rusage *usage) {
    int (*read_usage)(__rusage_who_t, struct rusage *) = NULL;
    *(void **)&read_usage = real("getrusage");
    int failed = read_usage(who, usage);
    if (failed) return failed;
    speed_up(&usage->ru_utime);
    speed_up(&usage->ru_stime);
    usage->ru_maxrss *= SPEED; /* a layout may change this too */
    return 0;
}

clock_t times(struct tms *used) {
    clock_t (*read_times)(struct tms *) = NULL;
    *(void **)&read_times = real("times");
    clock_t elapsed = read_times(used);
    if (used) {
        used->tms_utime = (used->tms_utime + 1) * SPEED;
        used->tms_stime = (used->tms_stime + 1) * SPEED;
    }
    return elapsed * SPEED;
}
