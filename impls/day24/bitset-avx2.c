/* A bit for each tile, 256 at a time. strips/layout.h shows the layout. */
#define VECTOR_BYTES 32

/* GCC and Clang both turn the rule's three and-nots into four operations. */
#define KEEP_AS_WRITTEN(value) __asm__("" : "+x"(value))

#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-avx2",
    .summary = "a bit a tile, 256 tiles an operation, with AVX2",
    .needs = LB_AVX2,
    BITSET_OPERATIONS,
    .builds_on = "bitset-planes",
    .change = "tunes the planes, to skip white rows and play several days on a piece at once",
    .preference = 3,
    .colour = 0x3f90da,
};
