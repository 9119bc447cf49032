/* Hands out zeroed nodes of one size, and frees them all at once. It spares a linked layout the
 * allocator's 64-byte alignment on every node, which would be an unfair cost. */
#pragma once

#include "layoutbench.h"
#include "support/util.h"

typedef struct lb_slab {
    struct lb_slab *previous;
    size_t size, used;
} lb_slab;

typedef struct lb_node_pool {
    lb_allocator *memory;
    lb_slab *newest;
} lb_node_pool;

static inline void *lb_pool_take(lb_node_pool *pool, size_t node_size) {
    enum { FIRST_SLAB = 4 << 10, LARGEST_SLAB = 2 << 20 };
    lb_slab *slab = pool->newest;
    if (!slab || slab->used + node_size > slab->size) {
        size_t size = slab ? LB_MIN(2 * slab->size, LARGEST_SLAB) : FIRST_SLAB;
        slab = pool->memory->allocate(pool->memory, size);
        if (!slab) return NULL;
        *slab = (lb_slab){.previous = pool->newest, .size = size, .used = sizeof *slab};
        pool->newest = slab;
    }
    slab->used += node_size;
    return (char *)slab + slab->used - node_size;
}

static inline void lb_pool_release(lb_node_pool *pool) {
    while (pool->newest) {
        lb_slab *slab = pool->newest;
        pool->newest = slab->previous;
        pool->memory->release(pool->memory, slab, slab->size);
    }
}
