/* A bit for each tile, 512 at a time. strips/layout.h shows the layout,
 * and bitslice/ternary.h the rule in three-input logic. */
#define VECTOR_BYTES 64
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-avx512",
    .summary = "a bit a tile, 512 tiles an operation, with AVX-512",
    .needs = LB_AVX512,
    BITSET_OPERATIONS,
    .builds_on = "bitset-avx2",
    .change = "works on 512 tiles at once in place of 256, with three-input logic",
    .preference = 4,
    .colour = 0xbd1f01,
};
