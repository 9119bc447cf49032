/* The one allocator behind every back end: budget, peak, page policy and failure injection.
 *
 * Left to itself, malloc reuses warm pages up to a size that moves as the program runs, which
 * would draw a false cliff in a sweep over sizes. So the line is fixed here: small blocks come from
 * malloc, and every large block is a fresh mapping that pays for its own page faults.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layoutbench.h"
#include "support/util.h"

enum { ALIGNMENT = 64, LARGE_BLOCK = 128 << 10, HUGE_PAGE = 2 << 20 };

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <string.h>

/* AddressSanitizer sees overruns and leaks only in blocks of exactly the size asked for. */
static bool is_large(size_t bytes) {
    return bytes >= 64 << 20;
}

static void *allocate_small(size_t bytes) {
    void *block = NULL;
    return posix_memalign(&block, ALIGNMENT, bytes) == 0 ? memset(block, 0, bytes) : NULL;
}

static void release_small(void *block) {
    free(block);
}
#else
static bool is_large(size_t bytes) {
    return bytes >= LARGE_BLOCK;
}

/* Aligning by hand is several times cheaper than aligned_alloc, and a whole solve can take
 * microseconds. The byte before the block says how far it was moved. */
static void *allocate_small(size_t bytes) {
    unsigned char *start = calloc(1, bytes + ALIGNMENT);
    if (!start) return NULL;
    size_t shift = ALIGNMENT - (uintptr_t)start % ALIGNMENT;
    start[shift - 1] = (unsigned char)shift;
    return start + shift;
}

static void release_small(void *block) {
    unsigned char *aligned = block;
    free(aligned - aligned[-1]);
}
#endif

static size_t mapped_size(const lb_heap *heap, size_t bytes) {
    long page = heap->pages == LB_PAGES_HUGE ? HUGE_PAGE : sysconf(_SC_PAGESIZE);
    return (size_t)lb_round_up((int64_t)bytes, page);
}

static void *allocate_large(const lb_heap *heap, size_t bytes) {
    size_t size = mapped_size(heap, bytes);
    bool huge = heap->pages != LB_PAGES_SMALL && size >= HUGE_PAGE;

    /* A huge page must be aligned, so map more than is needed and trim both ends. */
    size_t slack = huge ? HUGE_PAGE : 0;
    char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t before = huge ? -(uintptr_t)start % HUGE_PAGE : 0;
    if (before) munmap(start, before);
    if (slack) munmap(start + before + size, slack - before);

#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE) madvise(start + before, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
    return start + before;
}

static void *allocate(lb_allocator *self, size_t bytes) {
    lb_heap *heap = (lb_heap *)self;
    uint64_t wanted = bytes > UINT64_MAX - heap->held ? UINT64_MAX : heap->held + bytes;
    bool injected = ++heap->requests == heap->fail_request;

    void *block = NULL;
    if (!injected && wanted <= heap->budget && bytes <= SIZE_MAX / 4)
        block = is_large(bytes) ? allocate_large(heap, bytes) : allocate_small(bytes);
    if (!block) {
        heap->wanted = wanted;
        return NULL;
    }
    heap->held = wanted;
    heap->peak = LB_MAX(heap->peak, wanted);
    return block;
}

static void release(lb_allocator *self, void *block, size_t bytes) {
    if (!block) return;
    lb_heap *heap = (lb_heap *)self;
    heap->held -= bytes;
    if (is_large(bytes)) {
        munmap(block, mapped_size(heap, bytes));
    } else {
        release_small(block);
    }
}

lb_heap lb_heap_make(uint64_t budget, lb_pages pages) {
    return (lb_heap){.allocator = {allocate, release}, .budget = budget, .pages = pages};
}
