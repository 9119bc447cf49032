/* What the kernel can tell about a solve besides its time. */
#include "micro.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/kernel.h"
#include "scaled_count.h"

const char *const COUNTER_NAMES[COUNTER_COUNT] = {
    [PAGE_FAULTS] = "page_faults",
    [CYCLES] = "cycles",
    [CACHE_MISSES] = "cache_misses",
    [BRANCH_MISSES] = "branch_misses",
};
static int descriptors[COUNTER_COUNT] = {-1, -1, -1, -1};

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>

/* Returns a descriptor, or -1 with the cause in errno. */
static int open_counter(uint64_t hardware_event) {
    /* It counts user space only, which is all that most systems allow an ordinary user. */
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = hardware_event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    enum { THIS_PROCESS = 0, ANY_CPU = -1, NO_GROUP = -1, NO_FLAGS = 0 };
    return (int)syscall(SYS_perf_event_open, &event, THIS_PROCESS, ANY_CPU, NO_GROUP, NO_FLAGS);
}

const char *counters_open(void) {
    static const uint64_t events[COUNTER_COUNT] = {
        [CYCLES] = PERF_COUNT_HW_CPU_CYCLES,
        [CACHE_MISSES] = PERF_COUNT_HW_CACHE_MISSES,
        [BRANCH_MISSES] = PERF_COUNT_HW_BRANCH_MISSES,
    };
    int error = 0;
    for (int i = CYCLES; i < COUNTER_COUNT; i++) {
        descriptors[i] = open_counter(events[i]);
        if (descriptors[i] < 0) error = errno;
    }
    if (error == 0) return NULL;
    if (error == EACCES || error == EPERM)
        return "perf_event_open is not permitted (see kernel.perf_event_paranoid)";
    if (error == ENOSYS) return "this kernel has no perf_event_open";
    return "perf_event_open finds no hardware counters, as is usual in a virtual machine";
}
#else
const char *counters_open(void) {
    return "perf_event_open is only on Linux";
}
#endif

/* Returns -1 if the total is not known. */
static double read_counter(int descriptor, scaled_count *count) {
    if (descriptor < 0) return -1;
    counter_reading now;
    if (read(descriptor, &now, sizeof now) != sizeof now) return -1;
    return scaled_total(count, now);
}

void counters_read(double totals[COUNTER_COUNT]) {
    static scaled_count counts[COUNTER_COUNT];
    for (int i = CYCLES; i < COUNTER_COUNT; i++)
        totals[i] = read_counter(descriptors[i], &counts[i]);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    totals[PAGE_FAULTS] = (double)(usage.ru_minflt + usage.ru_majflt);
}

double huge_page_bytes(void) {
    uint64_t kibibytes = lb_read_number("/proc/self", "smaps_rollup", "AnonHugePages:", UINT64_MAX);
    if (kibibytes == UINT64_MAX) return -1;
    return 1024 * (double)kibibytes;
}
