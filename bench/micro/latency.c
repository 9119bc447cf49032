/* The time of one dependent read, by the size of the working set: a walk round a random cycle of
 * cache lines, which no prefetcher can foresee. */
#include "micro.h"
#include "support/clock.h"

#include <inttypes.h>
#include <math.h>

enum { CACHE_LINE_BYTES = 64, SMALLEST_BYTES = 4096, READS = 1 << 18, TRIES = 3 };

typedef struct line {
    _Alignas(CACHE_LINE_BYTES) const struct line *next;
} line;

/* Sattolo's shuffle, which always gives a single cycle. */
static void link_in_random_cycle(line *lines, size_t count) {
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) lines[i].next = &lines[i];
    for (size_t i = count - 1; i > 0; i--) {
        size_t other = lb_random(&random) % i;
        const line *next = lines[i].next;
        lines[i].next = lines[other].next;
        lines[other].next = next;
    }
}

/* The read is volatile, or the compiler would drop a walk whose end nobody uses. */
static inline const line *follow(const volatile line *at) {
    return at->next;
}

/* Takes the best of a few walks, because interruptions only ever add time. */
static double nanoseconds_per_read(const line *at) {
    double best = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        double start = lb_seconds_now();
        for (int i = 0; i < READS; i++) at = follow(at);
        double elapsed = lb_seconds_now() - start;
        best = LB_MIN(best, elapsed);
    }
    return best * 1e9 / READS;
}

int print_latency(uint64_t largest) {
    lb_heap heap = lb_heap_make(lb_memory_available(), LB_PAGES_AUTO);
    for (uint64_t bytes = SMALLEST_BYTES; bytes <= largest; bytes *= 2) {
        line *lines = heap.allocator.allocate(&heap.allocator, bytes);
        if (!lines) break;
        link_in_random_cycle(lines, bytes / sizeof *lines);
        printf("%" PRIu64 " %.3f\n", bytes, nanoseconds_per_read(lines));
        heap.allocator.release(&heap.allocator, lines, bytes);
    }
    return EXIT_OK;
}

int touch_memory(uint64_t bytes, lb_pages pages) {
    lb_heap heap = lb_heap_make(lb_memory_available() / 2, pages);
    bytes = LB_MIN(bytes, heap.budget);
    void *block = heap.allocator.allocate(&heap.allocator, bytes);
    if (block) lb_touch(block, bytes, LB_SMALL_PAGE);
    heap.allocator.release(&heap.allocator, block, bytes);
    return EXIT_OK;
}
