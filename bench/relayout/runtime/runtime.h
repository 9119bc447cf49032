/* The runtime is linked into every rewritten program. glue.py writes the other side of it.
 *
 * A moved record lives in the pool, which is one large array for each group of its fields. A
 * pointer to it is a token: it stands for the record's index, and is no address that the CPU
 * accepts. So any use of a record that the rewriting missed faults at once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The token of record 0. No x86-64 or AArch64 program has addresses as high as these. */
#define LB_ORIGIN (UINT64_C(3) << 51)
#define LB_TOKEN_BIT 52
#define LB_MOST_ARRAYS 4096

/* Each rewritten file that knows the struct defines this, and the linker keeps one. */
typedef struct lb_layout {
    size_t record_size;    /* of the struct as it is written */
    size_t stride;         /* from one record's token to the next */
    size_t static_records; /* the pool starts with the program's static arrays */
    size_t array_count;
    const size_t *element_sizes; /* one for each array */
    void (*gather)(const void *token, void *record);
    void (*scatter)(const void *token, const void *record);
} lb_layout;

extern const lb_layout lb_the_layout __attribute__((weak));
extern char *lb_arrays[LB_MOST_ARRAYS];

static inline bool lb_is_token(const void *pointer) {
    return (uintptr_t)pointer >> LB_TOKEN_BIT == 1;
}

static inline void *lb_token_of(size_t index) {
    return (void *)(LB_ORIGIN + index * lb_the_layout.stride); // NOLINT(performance-no-int-to-ptr)
}

static inline size_t lb_index_of(const void *token) {
    return ((uintptr_t)token - LB_ORIGIN) / lb_the_layout.stride;
}

/* pool.c hands out runs of records, by the index of their first. 0 means that there is no room. */
void lb_pool_start(void);
size_t lb_pool_take(size_t count, size_t alignment, bool is_zeroed);
size_t lb_pool_resize(size_t first, size_t count);
void lb_pool_give_back(size_t first);
void lb_pool_copy(size_t to, size_t from, size_t count);
void lb_pool_fill(size_t first, int byte, size_t count);
bool lb_pool_holds(const void *address);

/* allocation.c stands in for malloc and its kin. Between these two calls, the first allocation of a
 * whole number of records goes to the pool. The second gives that allocation, or NULL. */
void lb_want_records(void);
void *lb_stop_wanting(void);

/* bytes.c stands in for the functions that take records as bytes. */
void *lb_memmove(void *to, const void *from, size_t size);
bool lb_is_being_sorted(const void *address);
