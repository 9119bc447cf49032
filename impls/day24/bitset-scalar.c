/* The planes of `bitset-planes`, tuned: white rows are skipped, and a piece of the floor is played
 * for several days while it is in cache. strips/layout.h shows the layout.
 *
 * This first form works on 64 tiles at once, in plain integers. The build keeps the compiler from
 * vectorising it, so that the next steps show what vectors alone are worth.
 */
#include "day24/strips/backend.h"

LB_BACKEND = {
    .name = "bitset-scalar",
    .summary = "a bit a tile, 64 tiles an operation, in plain integers",
    BITSET_OPERATIONS,
    .builds_on = "bitset-planes",
    .change = "tunes the planes to skip white rows and stay in cache, but uses no vectors yet",
    .preference = 2,
    .colour = 0x832db6,
};
