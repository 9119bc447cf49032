/* These stand in for malloc and its kin. Records go to the pool, and all else to the C library.
 *
 * An allocation can't tell what it is for. So the rewritten code says that it wants records just
 * before any call whose result becomes a pointer to one. That works through wrappers too.
 */
#define _GNU_SOURCE
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>

static __thread bool is_wanted;
static __thread void *given;

void lb_want_records(void) {
    is_wanted = true;
    given = NULL;
}

void *lb_stop_wanting(void) {
    void *records = given;
    is_wanted = false;
    given = NULL;
    return records;
}

static bool is_for_records(size_t size) {
    return is_wanted && size % lb_the_layout.record_size == 0;
}

static void *token_or_null(size_t first) {
    if (first) return lb_token_of(first);
    errno = ENOMEM;
    return NULL;
}

static void *take_records(size_t size, size_t alignment, bool is_zeroed) {
    is_wanted = false;
    given = token_or_null(lb_pool_take(size / lb_the_layout.record_size, alignment, is_zeroed));
    return given;
}

void *lb_malloc(size_t size) {
    return is_for_records(size) ? take_records(size, 1, false) : malloc(size);
}

void *lb_calloc(size_t count, size_t size) {
    size_t total = 0;
    bool overflows = __builtin_mul_overflow(count, size, &total);
    if (overflows || !is_for_records(total)) return calloc(count, size);
    return take_records(total, 1, true);
}

int lb_posix_memalign(void **block, size_t alignment, size_t size) {
    if (!is_wanted) return posix_memalign(block, alignment, size);
    /* An aligned block's size is often rounded up to its alignment. */
    size_t excess = size % lb_the_layout.record_size;
    if (excess >= alignment) return posix_memalign(block, alignment, size);
    /* One record needs no gap before it, as it has no neighbours to line up with. */
    bool is_single = size < 2 * lb_the_layout.record_size;
    *block = take_records(size - excess, is_single ? 1 : alignment, false);
    return *block ? 0 : ENOMEM;
}

void *lb_aligned_alloc(size_t alignment, size_t size) {
    void *block = NULL;
    if (alignment < sizeof block) alignment = sizeof block;
    int error = lb_posix_memalign(&block, alignment, size);
    if (error) errno = error;
    return block;
}

void *lb_memalign(size_t alignment, size_t size) {
    return lb_aligned_alloc(alignment, size);
}

void lb_free(void *block) {
    if (lb_is_token(block)) {
        lb_pool_give_back(lb_index_of(block));
    } else {
        free(block);
    }
}

void *lb_realloc(void *block, size_t size) {
    if (!block) return lb_malloc(size);
    if (!lb_is_token(block)) return realloc(block, size);
    if (size == 0) {
        lb_free(block);
        return NULL;
    }
    size_t count = (size + lb_the_layout.record_size - 1) / lb_the_layout.record_size;
    return token_or_null(lb_pool_resize(lb_index_of(block), count));
}

void *lb_reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) return token_or_null(0);
    return lb_realloc(block, total);
}

/* A local array lives in the pool for as long as its block runs. `contents` may be NULL. */
void *lb_adopt_local(const void *contents, size_t size) {
    size_t first = lb_pool_take(size / lb_the_layout.record_size, 1, false);
    if (!first) abort();
    if (contents) lb_memmove(lb_token_of(first), contents, size);
    return lb_token_of(first);
}

void lb_release_local(void *home) {
    lb_free(*(void **)home);
}
