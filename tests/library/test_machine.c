/* Other people's machines: made-up /proc and /sys trees, and counters that share a register. */
#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "../../bench/common/scaled_count.h"
#include "core/first_writer.h"

static char root[] = "/tmp/layoutbench-XXXXXX";

static void make_root(void) {
    cr_assert_not_null(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void) {
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fputs(text, file);
    fclose(file);
}

TestSuite(machine, .init = make_root, .fini = remove_root);

Test(machine, without_cgroups_there_is_no_limit) {
    cr_assert_eq(lb_cgroup_cores(root), LB_UNLIMITED);
    cr_assert_eq(lb_cgroup_bytes_left(root), LB_UNLIMITED);
}

Test(machine, the_tightest_cpu_quota_counts_in_whole_cores) {
    put("proc/self/cgroup", "0::/pod/box\n");
    put("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    cr_assert_eq(lb_cgroup_cores(root), LB_UNLIMITED);
    put("sys/fs/cgroup/pod/box/cpu.max", "200000 50000\n");
    cr_assert_eq(lb_cgroup_cores(root), 4);
    put("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    cr_assert_eq(lb_cgroup_cores(root), 2);
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    cr_assert_eq(lb_cgroup_cores(root), 1);
}

Test(machine, memory_high_counts_and_cached_files_do_not) {
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/memory.high", "max\n");
    put("sys/fs/cgroup/memory.current", "700\n");
    put("sys/fs/cgroup/memory.stat", "anon 100\nfile 600\ninactive_file 200\nactive_file 350\n");
    cr_assert_eq(lb_cgroup_bytes_left(root), LB_UNLIMITED);
    put("sys/fs/cgroup/memory.max", "1000\n");
    cr_assert_eq(lb_cgroup_bytes_left(root), 850);
    put("sys/fs/cgroup/memory.high", "800\n");
    cr_assert_eq(lb_cgroup_bytes_left(root), 650);
    put("sys/fs/cgroup/memory.high", "100\n");
    cr_assert_eq(lb_cgroup_bytes_left(root), 0);
}

Test(machine, cgroups_of_version_1) {
    put("proc/self/cgroup", "4:memory:/box\n3:cpuset:/other\n2:cpuacct,cpu:/box\n0::/\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    cr_assert_eq(lb_cgroup_cores(root), LB_UNLIMITED);
    cr_assert_eq(lb_cgroup_bytes_left(root), LB_UNLIMITED);

    put("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "300000\n");
    put("sys/fs/cgroup/memory/box/memory.limit_in_bytes", "1000\n");
    put("sys/fs/cgroup/memory/box/memory.usage_in_bytes", "700\n");
    put("sys/fs/cgroup/memory/box/memory.stat",
        "active_file 1\ntotal_inactive_file 200\ntotal_active_file 300\n");
    cr_assert_eq(lb_cgroup_cores(root), 3);
    cr_assert_eq(lb_cgroup_bytes_left(root), 800);
}

Test(machine, a_container_of_version_1_finds_its_parents_limit) {
    put("proc/self/cgroup", "4:memory:/pod/box\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "300\n");
    put("sys/fs/cgroup/memory/memory.stat", "cache 0\nhierarchical_memory_limit 1000\n");
    cr_assert_eq(lb_cgroup_bytes_left(root), 700);
}

Test(machine, which_kernels_split_a_huge_page_that_was_read_first) {
    static const char *const old[] = {"4.18.0-553.el8\n", "5.15.0\n", "6.1.0-59\n", "6.12.9\n"};
    static const char *const recent[] = {"6.13.0\n", "7.0.1\n", ""};
    for (size_t i = 0; i < LB_COUNT(old) + LB_COUNT(recent); i++) {
        put("proc/sys/kernel/osrelease", i < LB_COUNT(old) ? old[i] : recent[i - LB_COUNT(old)]);
        cr_assert_eq(lb_splits_huge_pages(root), i < LB_COUNT(old));
    }
}

/* Not zeroed, so that a write of zero shows. */
static unsigned char arena[3 * LB_HUGE_PAGE];

static void *lend_arena(lb_allocator *self, size_t bytes) {
    (void)self, (void)bytes;
    return memset(arena, 1, sizeof arena);
}

Test(machine, a_block_is_written_first_only_if_its_job_or_its_growth_will_fill_it) {
    put("proc/sys/kernel/osrelease", "6.1.0\n");
    lb_allocator source = {lend_arena, NULL};
    first_writer small_job = first_writer_for(&source, 24 * 100, root);
    allocate_and_write(&small_job.allocator, sizeof arena);
    cr_assert_eq(arena[0] + arena[LB_HUGE_PAGE], 2);
    for (size_t bytes = sizeof arena >> 9; bytes <= sizeof arena; bytes *= 8)
        allocate_and_write(&small_job.allocator, bytes);
    cr_assert_eq(arena[0] + arena[LB_HUGE_PAGE] + arena[(size_t)2 * LB_HUGE_PAGE], 0);

    first_writer long_game = first_writer_for(&source, 1.5e6, root);
    allocate_and_write(&long_game.allocator, sizeof arena);
    cr_assert_eq(arena[LB_HUGE_PAGE], 0);
    put("proc/sys/kernel/osrelease", "6.13.0\n");
    allocate_and_write(&long_game.allocator, sizeof arena);
    cr_assert_eq(arena[LB_HUGE_PAGE], 1);
}

Test(machine, the_size_of_a_huge_page) {
    cr_assert_eq(lb_huge_page_size(root), 2 << 20);
    put("sys/kernel/mm/transparent_hugepage/hpage_pmd_size", "536870912\n");
    cr_assert_eq(lb_huge_page_size(root), 512 << 20);
}

Test(machine, a_counter_is_scaled_for_each_interval_and_missing_where_it_never_ran) {
    scaled_count count = {0};
    cr_assert_lt(scaled_total(&count, (counter_reading){0, 100, 0}), 0);
    cr_assert_eq(scaled_total(&count, (counter_reading){500, 200, 100}), 500);
    cr_assert_eq(scaled_total(&count, (counter_reading){510, 300, 125}), 540);
    cr_assert_eq(scaled_total(&count, (counter_reading){510, 300, 125}), 540);
    cr_assert_lt(scaled_total(&count, (counter_reading){510, 400, 125}), 0);
}
