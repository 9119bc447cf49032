/* The code of `bitset-scalar`, compiled for NEON's vectors, which hold 128 tiles each. On Arm, this
 * step takes the place of `bitset-avx2`. */
#define VECTOR_BYTES 16
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-neon",
    .summary = "a bit a tile, 128 tiles an operation, with NEON",
    .needs = LB_NEON,
    BITSET_OPERATIONS,
    .builds_on = "bitset-scalar",
    .change = "works on 128 tiles at once in place of 64, in vectors",
    .preference = 3,
    .colour = 0x92dadd,
};
