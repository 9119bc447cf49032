/* What Linux tells a process in /proc and /sys. `root` is "", or a made-up tree in a test. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LB_UNLIMITED UINT64_MAX

/* The number after `label` at the start of a line of the file, or `otherwise`. */
uint64_t lb_read_number(const char *folder, const char *name, const char *label,
                        uint64_t otherwise);

/* The tightest limit among this process's cgroups and those that enclose them, or LB_UNLIMITED. */
uint64_t lb_cgroup_bytes_left(const char *root);
uint64_t lb_cgroup_cores(const char *root);

/* The size of a transparent huge page is 2 MiB, but 32 or 512 MiB on some Arm kernels. */
uint64_t lb_huge_page_size(const char *root);

/* Whether a huge page that is read first becomes small pages when it is written. */
bool lb_splits_huge_pages(const char *root);
