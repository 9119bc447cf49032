/* Solves one job twice, to show whether a back end keeps its answers or takes memory of its own. */
#include "core/kernel.h"
#include "micro.h"
#include "support/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* Even a fair back end causes some use of memory that the allocator does not see. */
enum {
    MALLOC_SLACK = 4 << 10,   /* for the C library's own temporary blocks */
    RESIDENT_SLACK = 1 << 20, /* for the back end's stack and code */
    PAGE_SLACK = 64 << 10,    /* for rounding each block up to whole pages */
};

/* Maps every block, so that whatever malloc hands out meanwhile is the back end's own. */
typedef struct mapper {
    lb_allocator allocator;
    uint64_t held, peak;
} mapper;

static void *map_block(lb_allocator *allocator, size_t bytes) {
    mapper *self = (mapper *)allocator;
    /* One byte is added because mmap refuses a length of 0. */
    void *block = mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return NULL;
    self->held += bytes + PAGE_SLACK;
    self->peak = LB_MAX(self->peak, self->held);
    return block;
}

static void unmap_block(lb_allocator *allocator, void *block, size_t bytes) {
    mapper *self = (mapper *)allocator;
    if (!block) return;
    self->held -= bytes + PAGE_SLACK;
    munmap(block, bytes + 1);
}

static int64_t malloc_bytes(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    struct mallinfo2 usage = mallinfo2();
    return (int64_t)(usage.uordblks + usage.hblkhd);
#else
    return 0;
#endif
}

/* The kernel's count of the peak can lag by megabytes. Its sum of the present pages is exact, so
 * the larger of the two is the better guess. */
static int64_t peak_resident_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    int64_t counted_peak = (int64_t)usage.ru_maxrss * MAXRSS_UNIT;
    uint64_t kibibytes_now = lb_read_number("/proc/self", "smaps_rollup", "Rss:", 0);
    return LB_MAX(1024 * (int64_t)kibibytes_now, counted_peak);
}

typedef struct watcher {
    lb_job solve;
    int64_t malloc_bytes;
} watcher;

static lb_status note_malloc(lb_job *solve, const void *state) {
    (void)state;
    watcher *watch = (watcher *)solve;
    watch->malloc_bytes = malloc_bytes();
    return LB_OK;
}

static double seconds_to_solve(watcher *watch) {
    double start = lb_seconds_now();
    if (lb_play(&watch->solve) != LB_OK) exit(EXIT_FAILED);
    return lb_seconds_now() - start;
}

int print_vetting(const micro_job *job, const lb_backend *backend) {
    mapper memory = {.allocator = {.allocate = map_block, .release = unmap_block}};
    lb_answer answer = {.at = job->options.last};
    lb_job solve = {
        .backend = backend,
        .input = &job->input,
        .options = &job->options,
        .memory = &memory.allocator,
        .answers = &answer,
        .answer_count = 1,
        .on_end = note_malloc,
    };
    watcher watch = {.solve = solve};
    int64_t resident_before = peak_resident_bytes();
    int64_t malloc_before = malloc_bytes();

    double first = seconds_to_solve(&watch);
    int64_t from_malloc = watch.malloc_bytes - malloc_before - MALLOC_SLACK;
    int64_t resident = peak_resident_bytes() - resident_before - RESIDENT_SLACK;
    int64_t stray = LB_MAX(from_malloc, resident - (int64_t)memory.peak);

    double again = seconds_to_solve(&watch);
    printf("%.9f %.9f %" PRId64 "\n", first, again, LB_MAX(stray, 0));
    return EXIT_OK;
}
