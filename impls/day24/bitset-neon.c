/* A bit for each tile, 128 at a time. strips/layout.h shows the layout. */
#define VECTOR_BYTES 16
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-neon",
    .summary = "a bit a tile, 128 tiles an operation, with NEON",
    .needs = LB_NEON,
    BITSET_OPERATIONS,
    .builds_on = "planes",
    .change =
        "tunes the planes: it skips white rows, reuses loads, and plays several days in a pass",
    .family = "bitset",
    .traits = LB_BOUNDED,
    .preference = 3,
    .colour = 0x92dadd,
};
