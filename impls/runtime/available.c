/* How much memory this process can take before the kernel would refuse it or kill it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "layoutbench.h"
#include "support/util.h"

#define UNLIMITED UINT64_MAX

/* The number after `label` at the start of a line, or `otherwise`. */
static uint64_t read_number(const char *folder, const char *name, const char *label,
                            uint64_t otherwise) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return otherwise;
    FILE *file = fopen(path, "r");
    if (!file) return otherwise;

    uint64_t number = otherwise;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0) continue;
        char *digits = line + strlen(label), *end = NULL;
        uint64_t found = strtoull(digits, &end, 10);
        if (end != digits) number = found;
        break;
    }
    fclose(file);
    return number;
}

static uint64_t left_of(uint64_t limit, uint64_t used) {
    return limit > used ? limit - used : 0;
}

static uint64_t left_in_machine(void) {
    uint64_t kibibytes = read_number("/proc", "meminfo", "MemAvailable:", UNLIMITED);
    if (kibibytes != UNLIMITED) return kibibytes << 10;
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
}

static uint64_t left_under_ulimit(int resource, const char *used_label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return UNLIMITED;
    return left_of(limit.rlim_cur, read_number("/proc/self", "status", used_label, 0) << 10);
}

typedef struct cgroup_version {
    const char *marker, *root, *limit, *used, *reclaimable;
} cgroup_version;

static const cgroup_version CGROUP_VERSIONS[] = {
    {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file "},
};

/* A limit on any enclosing group counts too. */
static uint64_t left_in_cgroup(const cgroup_version *version, const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", version->root, strcmp(group, "/") == 0 ? "" : group);
    uint64_t left = UNLIMITED;
    while (strlen(folder) >= strlen(version->root)) {
        uint64_t limit = read_number(folder, version->limit, "", UNLIMITED);
        if (limit < UNLIMITED / 4) {
            uint64_t used = left_of(read_number(folder, version->used, "", 0),
                                    read_number(folder, "memory.stat", version->reclaimable, 0));
            left = LB_MIN(left, left_of(limit, used));
        }
        char *slash = strrchr(folder, '/');
        if (!slash) break;
        *slash = '\0';
    }
    return left;
}

static uint64_t left_in_cgroups(void) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file) return UNLIMITED;
    uint64_t left = UNLIMITED;
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        for (size_t i = 0; i < LB_COUNT(CGROUP_VERSIONS); i++) {
            const cgroup_version *version = &CGROUP_VERSIONS[i];
            const char *marker = strstr(line, version->marker);
            if (!marker) continue;
            uint64_t here = left_in_cgroup(version, marker + strlen(version->marker));
            left = LB_MIN(left, here);
        }
    }
    fclose(file);
    return left;
}

uint64_t lb_memory_available(void) {
    const uint64_t limits[] = {
        left_in_machine(),
        left_in_cgroups(),
        left_under_ulimit(RLIMIT_AS, "VmSize:"),
        left_under_ulimit(RLIMIT_DATA, "VmData:"),
    };
    uint64_t left = UNLIMITED;
    for (size_t i = 0; i < LB_COUNT(limits); i++) left = LB_MIN(left, limits[i]);
    /* Page tables, stacks and buffers need room too. */
    return left - left / 32;
}
