#pragma once

#include "layoutbench.h"

/* The black tiles of a state in reading order, sorted within the memory that they take. */
typedef struct lb_listing {
    lb_tile *tiles; /* NULL if the allocator refused; else the caller's to release */
    size_t count, bytes;
} lb_listing;

lb_listing lb_list_in_order(const lb_backend *backend, const void *state, lb_allocator *memory);
