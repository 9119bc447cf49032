/* This is the `main` of a user's `fill` and `step`: `PROGRAM COUNT REPEATS step|skip|pages`.
 *
 * Each repeat zeroes the records, fills them, and times one step. So every step does the work that
 * the user wrote, and none finds it already done. The last line has the seconds and CPU seconds of
 * the steps, the seconds with the fills, and a hash each of the records and of the globals.
 * `skip` leaves out the steps. `pages` counts the pages of records that one step touches.
 */
#define _GNU_SOURCE
#include "driver.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static uint64_t hash;

void lb_mix(uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
}

void lb_mix_bytes(const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word) {
        memcpy(&word, next, sizeof word);
        lb_mix(word);
        next += sizeof word;
    }
    if (size == 0) return;
    word = 0;
    for (size_t i = 0; i < size; i++) word = word << 8 | next[i];
    lb_mix(word);
}

/* A step may leave its result in a block that a global points to. To hash that we need its size, so
 * the linker sends the user's allocations through here. A block that is kept track of starts as
 * zeros, so that what is never written is the same in every layout. */
enum { LEAST_TRACKED_BYTES = 256, MOST_TRACKED = 256 };

static struct block {
    void *start;
    size_t size;
} blocks[MOST_TRACKED];
static size_t block_count;
static bool is_tracking; /* only while filling, so that a step pays next to nothing */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *block);

static void *tracked(void *start, size_t size) {
    if (!is_tracking || !start || size < LEAST_TRACKED_BYTES) return start;
    size_t place = __atomic_fetch_add(&block_count, 1, __ATOMIC_RELAXED);
    if (place < MOST_TRACKED) blocks[place] = (struct block){memset(start, 0, size), size};
    return start;
}

static struct block *block_at(const void *start) {
    for (size_t i = 0; start && i < block_count && i < MOST_TRACKED; i++) {
        if (blocks[i].start == start) return &blocks[i];
    }
    return NULL;
}

static void forget(const void *start) {
    struct block *block = block_at(start);
    if (block) block->start = NULL;
}

void *__wrap_malloc(size_t size) {
    return tracked(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return tracked(__real_calloc(count, size), count * size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return tracked(__real_aligned_alloc(alignment, size), size);
}

void *__wrap_realloc(void *block, size_t size) {
    forget(block);
    return __real_realloc(block, size);
}

void __wrap_free(void *block) {
    forget(block);
    __real_free(block);
}

void lb_mix_block(const void *start) {
    const struct block *block = block_at(start);
    if (block) {
        lb_mix_bytes(start, block->size);
    } else {
        lb_mix(start != NULL);
    }
}

static int64_t nanoseconds(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* Reading the clock takes longer than a step over a few records, so that time is taken off. */
static int64_t cost_of_the_clock(void) {
    int64_t least = INT64_MAX;
    for (int i = 0; i < 100; i++) {
        int64_t start = nanoseconds(CLOCK_MONOTONIC);
        int64_t elapsed = nanoseconds(CLOCK_MONOTONIC) - start;
        if (elapsed < least) least = elapsed;
    }
    return least;
}

int main(int argc, char **argv) {
    if (argc != 4) return EXIT_FAILURE;
    size_t count = strtoul(argv[1], NULL, 10);
    lb_forbid_writing_files();
    if (strcmp(argv[3], "pages") == 0) return lb_count_touched_pages(count);

    size_t repeats = strtoul(argv[2], NULL, 10);
    bool takes_steps = strcmp(argv[3], "step") == 0;
    if (!lb_allocate(count)) {
        fputs("there is not enough memory for the records\n", stderr);
        return EXIT_FAILURE;
    }

    int64_t clock_cost = cost_of_the_clock();
    int64_t in_steps = 0;
    int64_t on_a_core = 0;
    int64_t started = nanoseconds(CLOCK_MONOTONIC);
    for (size_t i = 0; i < repeats; i++) {
        is_tracking = i == 0 || i + 1 == repeats; /* a block that lasts is from one of these */
        lb_fill();
        is_tracking = false;
        if (i == 0) {
            puts("\nlayoutbench: filled");
            fflush(stdout);
        }
        if (!takes_steps) continue;

        int64_t cpu_start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
        int64_t start = nanoseconds(CLOCK_MONOTONIC);
        uint64_t result = lb_step();
        int64_t elapsed = nanoseconds(CLOCK_MONOTONIC) - start - clock_cost;
        int64_t cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
        in_steps += elapsed;
        /* The CPU's clock is slow to read, so it only shows when the step lost its core. */
        on_a_core += cpu < elapsed ? cpu : elapsed;
        lb_mix(result);
    }
    int64_t with_fills = nanoseconds(CLOCK_MONOTONIC) - started;

    lb_mix_items();
    uint64_t of_records = hash;
    hash = 0;
    lb_mix_globals();
    printf("\nlayoutbench: %.9f %.9f %.9f %llu %llu\n", (double)in_steps / 1e9,
           (double)on_a_core / 1e9, (double)with_fills / 1e9, (unsigned long long)of_records,
           (unsigned long long)hash);
    return EXIT_SUCCESS;
}
