/* A bit for each tile, 128 at a time. strips/layout.h shows the layout. */
#define VECTOR_BYTES 16
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-neon",
    .summary = "a bit a tile, 128 tiles an operation, with NEON",
    .needs = LB_NEON,
    BITSET_OPERATIONS,
    .builds_on = "bitset-planes",
    .change = "tunes the planes, to skip white rows and play several days on a piece at once",
    .preference = 3,
    .colour = 0x92dadd,
};
