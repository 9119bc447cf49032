/* A bit for each tile, 256 at a time. shared/strips.h shows the layout. */
#define VECTOR_BYTES 32
#include "day24/shared/kernel.h"

LB_BACKEND = {
    .name = "bitset-avx2",
    .summary = "a bit a tile, 256 tiles an operation, with AVX2",
    .needs = LB_AVX2,
    BITSET_OPERATIONS,
};
