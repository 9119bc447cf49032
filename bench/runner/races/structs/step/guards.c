/* These guards find a step whose race would mislead: one that writes files, which we don't compare,
 * and one that the compiler has emptied.
 */
#define _GNU_SOURCE
#include "driver.h"

#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_writing_forbidden; /* not before `main`, when the counting build opens its tally */

void lb_forbid_writing_files(void) {
    is_writing_forbidden = true;
}

/* A wrong layout would write wrong data over the user's file, and no check would see it. */
static void refuse_to_write(const char *path) {
    if (!is_writing_forbidden || strncmp(path, "/dev/", strlen("/dev/")) == 0) return;
    fprintf(stderr, "It was stopped before it could write %s, as files are not checked here.\n",
            path);
    fputs("Print the results, or race the whole program with --build.\n", stderr);
    _exit(EXIT_FAILURE);
}

/* The linker sends the user's calls through here. On 64 bits, each pair of names is one function.
 */
FILE *__real_fopen(const char *path, const char *mode);
int __real_open(const char *path, int flags, ...);

FILE *__wrap_fopen(const char *path, const char *mode) {
    if (mode[0] != 'r' || strchr(mode, '+')) refuse_to_write(path);
    return __real_fopen(path, mode);
}

int __wrap_open(const char *path, int flags, ...) {
    if ((flags & O_ACCMODE) != O_RDONLY || flags & O_CREAT) refuse_to_write(path);
    return __real_open(path, flags, 0666);
}

FILE *__wrap_fopen64(const char *path, const char *mode) __attribute__((alias("__wrap_fopen")));
int __wrap_open64(const char *path, int flags, ...) __attribute__((alias("__wrap_open")));

/* The exit code is PAGES_CODE plus the pages that were touched. driver.py has these numbers too. */
enum { PAGES_CODE = 100, MOST_PAGES = 64 };

static char *records;
static size_t record_bytes;
static size_t page_size;
static int touched_pages;

static void open_touched_page(int signal_number, siginfo_t *fault, void *context) {
    (void)signal_number;
    (void)context;
    size_t offset = (uintptr_t)fault->si_addr - (uintptr_t)records;
    if (offset >= record_bytes) _exit(EXIT_FAILURE);
    if (__atomic_add_fetch(&touched_pages, 1, __ATOMIC_RELAXED) >= MOST_PAGES)
        _exit(PAGES_CODE + MOST_PAGES);
    mprotect(records + offset - offset % page_size, page_size, PROT_READ | PROT_WRITE);
}

/* The records get pages of their own, which stay closed until the step touches them. */
int lb_count_touched_pages(size_t count) {
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    record_bytes = count * lb_record_size();
    records = mmap(NULL, record_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (records == MAP_FAILED) return EXIT_FAILURE;
    lb_use_block(records, count);
    lb_fill();

    struct sigaction on_touch = {.sa_sigaction = open_touched_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &on_touch, NULL);
    if (mprotect(records, record_bytes, PROT_NONE) != 0) return EXIT_FAILURE;
    lb_step();
    return PAGES_CODE + touched_pages;
}
