/* The code of `bitset-scalar`, compiled for AVX2's vectors, which hold 256 tiles each. */
#define VECTOR_BYTES 32

/* GCC and Clang both turn the rule's three and-nots into four operations. */
#define KEEP_AS_WRITTEN(value) __asm__("" : "+x"(value))

#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-avx2",
    .summary = "a bit a tile, 256 tiles an operation, with AVX2",
    .needs = LB_AVX2,
    BITSET_OPERATIONS,
    .builds_on = "bitset-scalar",
    .change = "works on 256 tiles at once in place of 64, in vectors",
    .preference = 3,
    .colour = 0x3f90da,
};
