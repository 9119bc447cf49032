/* A bit for each tile, 128 at a time. strips/layout.h shows the layout. */
#define VECTOR_BYTES 16
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-neon",
    .summary = "a bit a tile, 128 tiles an operation, with NEON",
    .needs = LB_NEON,
    BITSET_OPERATIONS,
    .builds_on = "bitset-scalar",
    .change = "works on 128 tiles at once in place of 64",
    .family = "bitset",
    .traits = LB_BOUNDED,
    .preference = 3,
    .colour = 0x92dadd,
};
