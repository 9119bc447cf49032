/* A bit for each tile, 64 at a time in plain integers. strips/layout.h shows the layout.
 * The build keeps the compiler from vectorising this file. */
#include "day24/strips/loops.h"

LB_BACKEND = {
    .name = "bitset-scalar",
    .summary = "a bit a tile, 64 tiles an operation, in plain integers",
    BITSET_OPERATIONS,
    .builds_on = "bitrows",
    .change = "deals each row into bit planes that need almost no shifts, and skips white rows",
    .family = "bitset",
    .traits = LB_BOUNDED,
    .preference = 2,
    .colour = 0x832db6,
};
