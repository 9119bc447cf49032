/* How much memory this process can take before the kernel would refuse it or kill it. */
#include <sys/resource.h>
#include <unistd.h>

#include "core/kernel.h"
#include "layoutbench.h"
#include "support/util.h"

static uint64_t left_of(uint64_t limit, uint64_t used) {
    return limit > used ? limit - used : 0;
}

static uint64_t left_in_machine(void) {
    uint64_t kibibytes = lb_read_number("/proc", "meminfo", "MemAvailable:", LB_UNLIMITED);
    if (kibibytes != LB_UNLIMITED) return kibibytes << 10;
    /* Where the kernel does not say, take half of the machine's memory to be free. */
    uint64_t total = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return total / 2;
}

static uint64_t left_under_ulimit(int resource, const char *used_label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return LB_UNLIMITED;
    uint64_t used_kibibytes = lb_read_number("/proc/self", "status", used_label, 0);
    return left_of(limit.rlim_cur, used_kibibytes << 10);
}

uint64_t lb_memory_available(void) {
    const uint64_t limits[] = {
        left_in_machine(),
        lb_cgroup_bytes_left(""),
        left_under_ulimit(RLIMIT_AS, "VmSize:"),
        left_under_ulimit(RLIMIT_DATA, "VmData:"),
    };
    uint64_t left = LB_UNLIMITED;
    for (size_t i = 0; i < LB_COUNT(limits); i++) left = LB_MIN(left, limits[i]);
    /* Page tables, stacks and buffers need room too. */
    return left - left / 32;
}
