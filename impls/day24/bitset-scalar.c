/* A bit for each tile, 64 at a time in plain integers. strips/strips.h shows the layout.
 * The build keeps the compiler from vectorising this file. */
#include "day24/strips/kernel.h"

LB_BACKEND = {
    .name = "bitset-scalar",
    .summary = "a bit a tile, 64 tiles an operation, in plain integers",
    BITSET_OPERATIONS,
};
