/* The pool's arrays, and the allocator that hands out runs of their indices.
 *
 * The arrays are reserved at the start, and take memory only as they are touched. They get the same
 * pages as a large block from malloc would.
 */
#define _GNU_SOURCE
#include "runtime.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* Each array starts this much further into a page, so that they don't evict each other. */
    STAGGER = 4096 + 256,
    /* A shorter run is exactly as long as was asked. A longer one has room to grow, which costs no
     * memory while it is untouched, and starts on a cache line of every array. */
    LONG_RUN = 1024,
    LINE = 64,
    CLASSES = LONG_RUN + 64,
    /* As in malloc, a block of this many bytes goes back to the kernel when it is freed. */
    RETURNED_BYTES = 32 << 20,
};
#define MOST_RECORDS (UINT64_C(1) << 31)
#define MOST_BYTES (UINT64_C(1) << 38)

/* What is known of the run that starts at an index. A single record keeps all zeros, so that a
 * program of single nodes never touches this memory. */
typedef struct run {
    uint32_t further; /* the records in use, after the first */
    uint32_t spare;   /* the room after those */
} run;

/* The free runs of one class. */
typedef struct stack {
    uint32_t *firsts;
    size_t count, room;
} stack;

char *lb_arrays[LB_MOST_ARRAYS];

static char *memory;
static size_t memory_size;
static run *runs;
static size_t capacity;
static size_t unused; /* the first index that has never been handed out */
static stack free_runs[CLASSES];
static bool is_locked;

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) sched_yield();
}

static void unlock(void) {
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static size_t array_bytes(size_t array) {
    return round_up(capacity * lb_the_layout.element_sizes[array], 4096) + STAGGER;
}

static bool reserve(void) {
    memory_size = capacity * sizeof(run);
    for (size_t i = 0; i < lb_the_layout.array_count; i++) memory_size += array_bytes(i);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    memory = mmap(NULL, memory_size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return memory != MAP_FAILED;
}

__attribute__((constructor(101))) void lb_pool_start(void) {
    if (memory || !&lb_the_layout) return;
    capacity = MOST_BYTES / lb_the_layout.record_size;
    if (capacity > MOST_RECORDS) capacity = MOST_RECORDS;
    /* Under a limit on address space, the pool takes under half of what is left. */
    bool is_limited = false;
    while (capacity > 1 && !reserve()) {
        capacity /= 2;
        is_limited = true;
    }
    if (is_limited && memory != MAP_FAILED) {
        munmap(memory, memory_size);
        capacity /= 2;
        reserve();
    }
    if (memory == MAP_FAILED || capacity <= lb_the_layout.static_records) {
        fputs("layoutbench: there is not enough memory for the records\n", stderr);
        _exit(EXIT_FAILURE);
    }

    char *next = memory;
    for (size_t i = 0; i < lb_the_layout.array_count; i++) {
        lb_arrays[i] = next;
        next += array_bytes(i);
    }
    runs = (run *)next;
    unused = lb_the_layout.static_records + 1;
}

bool lb_pool_holds(const void *address) {
    return (uintptr_t)address - (uintptr_t)memory < memory_size;
}

void lb_pool_copy(size_t to, size_t from, size_t count) {
    for (size_t i = 0; i < lb_the_layout.array_count; i++) {
        size_t size = lb_the_layout.element_sizes[i];
        memmove(lb_arrays[i] + to * size, lb_arrays[i] + from * size, count * size);
    }
}

void lb_pool_fill(size_t first, int byte, size_t count) {
    for (size_t i = 0; i < lb_the_layout.array_count; i++) {
        size_t size = lb_the_layout.element_sizes[i];
        memset(lb_arrays[i] + first * size, byte, count * size);
    }
}

static size_t room_for(size_t count) {
    if (count < LONG_RUN) return count;
    size_t room = LONG_RUN;
    while (room < count) room *= 2;
    return room;
}

static stack *class_of(size_t room) {
    return &free_runs[room < LONG_RUN ? room : LONG_RUN + (size_t)__builtin_ctzll(room)];
}

static void describe(size_t first, size_t count, size_t room) {
    if (room > 1) runs[first] = (run){(uint32_t)(count - 1), (uint32_t)(room - count)};
}

static size_t take_free(size_t room, size_t alignment) {
    stack *free_ones = class_of(room);
    if (free_ones->count == 0) return 0;
    size_t first = free_ones->firsts[free_ones->count - 1];
    if (first & (alignment - 1)) return 0;
    free_ones->count--;
    return first;
}

static size_t take_unused(size_t room, size_t alignment) {
    /* The gap keeps long runs from lying a power of two apart. */
    size_t first = room < LONG_RUN ? unused : round_up(unused, LINE) + LINE;
    first = (first + alignment - 1) & ~(alignment - 1);
    if (first + room > capacity) return 0;
    unused = first + room;
    return first;
}

size_t lb_pool_take(size_t count, size_t alignment, bool is_zeroed) {
    if (count > capacity) return 0;
    if (count == 0) count = 1;
    size_t room = room_for(count);
    lock();
    size_t reused = take_free(room, alignment);
    size_t first = reused ? reused : take_unused(room, alignment);
    unlock();
    if (!first) return 0;
    describe(first, count, room);
    if (reused && is_zeroed) lb_pool_fill(first, 0, count);
    return first;
}

static void return_pages(size_t first, size_t count) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < lb_the_layout.array_count; i++) {
        size_t size = lb_the_layout.element_sizes[i];
        size_t offset = (size_t)(lb_arrays[i] - memory) + first * size;
        size_t start = round_up(offset, page);
        size_t end = (offset + count * size) / page * page;
        if (start < end) madvise(memory + start, end - start, MADV_DONTNEED);
    }
}

static void push(stack *free_ones, size_t first) {
    if (free_ones->count == free_ones->room) {
        size_t room = 2 * free_ones->room + 64;
        uint32_t *larger = realloc(free_ones->firsts, room * sizeof *larger);
        if (!larger) return; /* the run is only lost to reuse */
        free_ones->firsts = larger;
        free_ones->room = room;
    }
    free_ones->firsts[free_ones->count++] = (uint32_t)first;
}

void lb_pool_give_back(size_t first) {
    size_t count = 1 + (size_t)runs[first].further;
    size_t room = count + runs[first].spare;
    if (count * lb_the_layout.record_size >= RETURNED_BYTES) return_pages(first, count);
    lock();
    push(class_of(room), first);
    unlock();
}

size_t lb_pool_resize(size_t first, size_t count) {
    size_t old_count = 1 + (size_t)runs[first].further;
    size_t room = old_count + runs[first].spare;
    if (count <= room) {
        describe(first, count, room);
        return first;
    }
    /* An array that grows a little at a time must not be copied each time. */
    size_t wanted = count < 2 * room ? 2 * room : count;
    size_t moved = lb_pool_take(wanted, 1, false);
    if (!moved) return 0;
    describe(moved, count, room_for(wanted));
    lb_pool_copy(moved, first, old_count);
    lb_pool_give_back(first);
    return moved;
}
