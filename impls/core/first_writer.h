/* Before Linux 6.13, a huge page that is read before it is written falls apart into small pages. A
 * layout that looks before it stores would lose its huge pages, and one that only stores would not.
 * So there, a back end's allocator writes to each huge page first.
 *
 * That commits the memory. So a block is left alone if it is far larger than both the job and the
 * blocks before it: it is the grid around a sparse floor, or a table for a much longer game. */
#pragma once

#include "core/kernel.h"
#include "layoutbench.h"
#include "support/util.h"

typedef struct first_writer {
    lb_allocator allocator; /* the one to give to the back end */
    lb_allocator *source;   /* where the blocks come from */
    double largest;         /* in bytes, of a block that is likely to be filled */
    const char *root;       /* as in kernel.h */
} first_writer;

enum { BYTES_A_UNIT = 8, MOST_GROWTH = 10 };

static void *allocate_and_write(lb_allocator *allocator, size_t bytes) {
    first_writer *self = (first_writer *)allocator;
    void *block = self->source->allocate(self->source, bytes);
    if (!block || (double)bytes > self->largest) return block;
    self->largest = LB_MAX(self->largest, MOST_GROWTH * (double)bytes);
    if (bytes >= LB_HUGE_PAGE && lb_splits_huge_pages(self->root))
        lb_touch(block, bytes, LB_HUGE_PAGE);
    return block;
}

static void release(lb_allocator *allocator, void *block, size_t bytes) {
    lb_allocator *source = ((first_writer *)allocator)->source;
    source->release(source, block, bytes);
}

/* A job's size is its items times its steps. */
static first_writer first_writer_for(lb_allocator *source, double size, const char *root) {
    return (first_writer){
        .allocator = {.allocate = allocate_and_write, .release = release},
        .source = source,
        .largest = BYTES_A_UNIT * size,
        .root = root,
    };
}
