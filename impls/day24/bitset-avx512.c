/* The code of `bitset-avx2`, with vectors twice as wide: 512 tiles each. AVX-512 also has logic of
 * three inputs, so bitslice/ternary.h gives it a shorter circuit for the rule. */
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
