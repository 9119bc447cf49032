/* The one allocator behind every back end: budget, peak, page policy and failure injection.
 *
 * Left to itself, malloc reuses warm pages up to a size that moves as the program runs, which
 * would draw a false cliff in a sweep over sizes. So the line is fixed here: small blocks come from
 * malloc, and every large block is a fresh mapping that pays for its own page faults.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/kernel.h"
#include "layoutbench.h"
#include "support/util.h"

enum { ALIGNMENT = 64 };

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__)
#include <string.h>

/* AddressSanitizer sees overruns and leaks only in blocks of exactly the size asked for. */
enum { LARGE_BLOCK = 64 << 20 };

static void *allocate_small(size_t bytes) {
    void *block = NULL;
    if (posix_memalign(&block, ALIGNMENT, bytes) != 0) return NULL;
    return memset(block, 0, bytes);
}

static void release_small(void *block) {
    free(block);
}
#else
enum { LARGE_BLOCK = 128 << 10 };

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

static size_t huge_page(void) {
    static _Atomic size_t size;
    if (size == 0) size = lb_huge_page_size("");
    return size;
}

/* Where a huge page is hundreds of MiB, giving one to every block would exhaust the memory. */
static size_t mapped_size(const lb_heap *heap, size_t bytes) {
    bool fills_up = heap->pages == LB_PAGES_HUGE && bytes >= huge_page() / 16;
    int64_t page = fills_up ? (int64_t)huge_page() : sysconf(_SC_PAGESIZE);
    return (size_t)lb_round_up((int64_t)bytes, page);
}

static char *map(size_t size) {
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* Maps more than is needed and trims both ends. Under `ulimit -v` there may be no room for that. */
static char *map_aligned(size_t size, size_t alignment) {
    char *start = map(size + alignment);
    if (!start) return map(size);
    size_t before = -(uintptr_t)start % alignment;
    if (before) munmap(start, before);
    munmap(start + before + size, alignment - before);
    return start + before;
}

static void *allocate_large(const lb_heap *heap, size_t bytes) {
    size_t size = mapped_size(heap, bytes);
    if (size < LB_HUGE_PAGE) return map(size);

    bool huge = heap->pages != LB_PAGES_SMALL;
    bool fills_huge_page = huge && size >= huge_page();
    char *block = fills_huge_page ? map_aligned(size, huge_page()) : map(size);
#ifdef MADV_HUGEPAGE
    if (block) madvise(block, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
    return block;
}

static void *allocate(lb_allocator *self, size_t bytes) {
    lb_heap *heap = (lb_heap *)self;
    uint64_t wanted = bytes > UINT64_MAX - heap->held ? UINT64_MAX : heap->held + bytes;
    heap->requests++;
    bool must_fail = heap->requests == heap->fail_request;
    bool fits = wanted <= heap->budget && bytes <= SIZE_MAX / 4;

    void *block = NULL;
    if (fits && !must_fail)
        block = bytes >= LARGE_BLOCK ? allocate_large(heap, bytes) : allocate_small(bytes);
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
    if (bytes >= LARGE_BLOCK) {
        munmap(block, mapped_size(heap, bytes));
    } else {
        release_small(block);
    }
}

lb_heap lb_heap_make(uint64_t budget, lb_pages pages) {
    return (lb_heap){
        .allocator = {.allocate = allocate, .release = release},
        .budget = budget,
        .pages = pages,
    };
}
