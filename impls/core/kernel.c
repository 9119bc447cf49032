#include "core/kernel.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/util.h"

enum { LINE = 256 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    if (length >= (int)sizeof path) return NULL;
    return fopen(path, "r");
}

static bool has_file(const char *folder, const char *name) {
    FILE *file = open_in(folder, name);
    if (!file) return false;
    fclose(file);
    return true;
}

/* Gives what follows `label` on the first line that starts with it, or "". */
static const char *read_line(const char *folder, const char *name, const char *label,
                             char line[LINE]) {
    FILE *file = open_in(folder, name);
    if (!file) return "";
    bool found = false;
    while (!found && fgets(line, LINE, file)) found = strncmp(line, label, strlen(label)) == 0;
    fclose(file);
    return found ? line + strlen(label) : "";
}

/* A cgroup without a limit says "max", which is no number, or -1, which reads as LB_UNLIMITED. */
static uint64_t number_in(const char *text, uint64_t otherwise) {
    char *end = NULL;
    uint64_t number = strtoull(text, &end, 10);
    return end == text ? otherwise : number;
}

uint64_t lb_read_number(const char *folder, const char *name, const char *label,
                        uint64_t otherwise) {
    char line[LINE];
    return number_in(read_line(folder, name, label, line), otherwise);
}

/* Reads one group's own limit. */
typedef uint64_t limit_reader(const char *group);

/* The least of the limits of a group and of those above it, up to where the tree is mounted. */
static uint64_t least_up_to(const char *mount, const char *group, limit_reader *read_limit) {
    if (strcmp(group, "/") == 0) group = "";
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s%s", mount, group);
    if (length >= (int)sizeof folder) return LB_UNLIMITED;

    uint64_t least = LB_UNLIMITED;
    for (;;) {
        uint64_t limit = read_limit(folder);
        least = LB_MIN(least, limit);
        char *slash = strrchr(folder + strlen(mount), '/');
        if (!slash) return least;
        *slash = '\0';
    }
}

static bool is_listed(const char *name, char *list) {
    while (list) {
        if (strcmp(strsep(&list, ","), name) == 0) return true;
    }
    return false;
}

/* A line is `id:controllers:group`. Version 1 has a tree for each controller; version 2 has one for
 * all, and lists none. */
static uint64_t least_in_cgroups(const char *root, const char *controller, limit_reader *version_1,
                                 limit_reader *version_2) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) return LB_UNLIMITED;
    uint64_t least = LB_UNLIMITED;
    char line[1024];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (!group) continue;
        bool unified = controllers[0] == '\0';
        if (!unified && !is_listed(controller, controllers)) continue;

        char mount[PATH_MAX];
        snprintf(mount, sizeof mount, "%s/sys/fs/cgroup/%s", root, unified ? "" : controller);
        uint64_t limit = least_up_to(mount, group, unified ? version_2 : version_1);
        least = LB_MIN(least, limit);
    }
    fclose(file);
    return least;
}

/* Cached files count as used, but the kernel drops them to make room, active or not. */
static uint64_t bytes_left(const char *group, uint64_t limit, const char *usage_file,
                           const char *active, const char *inactive) {
    if (limit > LB_UNLIMITED / 4) return LB_UNLIMITED;
    uint64_t used = lb_read_number(group, usage_file, "", 0);
    uint64_t cached = lb_read_number(group, "memory.stat", active, 0) +
                      lb_read_number(group, "memory.stat", inactive, 0);
    used -= LB_MIN(used, cached);
    return limit - LB_MIN(limit, used);
}

/* A container can't see the groups above its own, but memory.stat has the least of their limits.
 * That file is slow, so only the top of the mounted tree is asked, and not if it is the true root,
 * which alone has a release agent. */
static uint64_t bytes_left_1(const char *group) {
    uint64_t limit = lb_read_number(group, "memory.limit_in_bytes", "", LB_UNLIMITED);
    bool is_top = strcmp(strrchr(group, '/'), "/memory") == 0;
    if (is_top && !has_file(group, "release_agent"))
        limit = lb_read_number(group, "memory.stat", "hierarchical_memory_limit", limit);
    return bytes_left(group, limit, "memory.usage_in_bytes", "total_active_file ",
                      "total_inactive_file ");
}

/* Past `high` a process is throttled, and past `max` it is killed. */
static uint64_t bytes_left_2(const char *group) {
    uint64_t high = lb_read_number(group, "memory.high", "", LB_UNLIMITED);
    uint64_t max = lb_read_number(group, "memory.max", "", LB_UNLIMITED);
    return bytes_left(group, LB_MIN(high, max), "memory.current", "active_file ", "inactive_file ");
}

uint64_t lb_cgroup_bytes_left(const char *root) {
    return least_in_cgroups(root, "memory", bytes_left_1, bytes_left_2);
}

/* Rounded down, since a thread that waits for a throttled one spins and burns the quota. */
static uint64_t whole_cores(uint64_t quota, uint64_t period) {
    if (quota == LB_UNLIMITED || period == 0) return LB_UNLIMITED;
    return LB_MAX(quota / period, 1);
}

static uint64_t cores_1(const char *group) {
    uint64_t quota = lb_read_number(group, "cpu.cfs_quota_us", "", LB_UNLIMITED);
    uint64_t period = lb_read_number(group, "cpu.cfs_period_us", "", 0);
    return whole_cores(quota, period);
}

static uint64_t cores_2(const char *group) {
    char line[LINE];
    const char *quota = read_line(group, "cpu.max", "", line);
    const char *period = quota + strcspn(quota, " ");
    return whole_cores(number_in(quota, LB_UNLIMITED), number_in(period, 0));
}

uint64_t lb_cgroup_cores(const char *root) {
    return least_in_cgroups(root, "cpu", cores_1, cores_2);
}

uint64_t lb_huge_page_size(const char *root) {
    uint64_t size =
        lb_read_number(root, "sys/kernel/mm/transparent_hugepage/hpage_pmd_size", "", 0);
    bool is_power_of_two = __builtin_popcountll(size) == 1;
    return is_power_of_two ? size : LB_HUGE_PAGE;
}

bool lb_splits_huge_pages(const char *root) {
    char line[LINE];
    const char *release = read_line(root, "proc/sys/kernel/osrelease", "", line);
    const char *dot = strchr(release, '.');
    if (!dot) return false;
    uint64_t major = number_in(release, 0);
    uint64_t minor = number_in(dot + 1, 0);
    /* Linux 6.13 was the first to keep the page whole. */
    return major < 6 || (major == 6 && minor < 13);
}
