/* The rule for 64 tiles of a row that lie side by side in a word, the westernmost in bit 0. */
#pragma once

#include <stdint.h>

typedef uint64_t bits;
#include "day24/bitslice/rule.h"

/* Each tile's western neighbour, shifted to the tile's own bit. One is from the word before. */
LB_INLINE bits from_west(bits word, bits western_word) {
    return word << 1 | western_word >> 63;
}

LB_INLINE bits from_east(bits word, bits eastern_word) {
    return word >> 1 | eastern_word << 63;
}
