/* A bit for each tile, 64 at a time in plain integers. strips/layout.h shows the layout.
 * The build keeps the compiler from vectorising this file. */
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-scalar",
    .summary = "a bit a tile, 64 tiles an operation, in plain integers",
    BITSET_OPERATIONS,
    .builds_on = "bitset-avx2",
    .change = "gives up vectors, and works on 64 tiles at once in place of 256",
    .preference = 2,
    .colour = 0x832db6,
};
