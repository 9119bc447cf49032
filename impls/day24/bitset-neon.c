/* A bit for each tile, 128 at a time. strips/strips.h shows the layout. */
#define VECTOR_BYTES 16
#include "day24/strips/kernel.h"

LB_BACKEND = {
    .name = "bitset-neon",
    .summary = "a bit a tile, 128 tiles an operation, with NEON",
    .needs = LB_NEON,
    BITSET_OPERATIONS,
};
