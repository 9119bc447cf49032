/* uthash, made to report a failed allocation and to take its memory from a variable named
 * `memory`, which must be in scope wherever its macros add or delete. */
#pragma once

#define HASH_NONFATAL_OOM 1
#define uthash_malloc(bytes) memory->allocate(memory, bytes)
#define uthash_free(block, bytes) memory->release(memory, block, bytes)

#include <uthash.h>
