/* Day 24's rule, for as many tiles at once as the type `bits` has bits. Define `bits` first.
 *
 * This is bit slicing. Each argument holds one bit for each of many tiles, all in the same order,
 * and the rule is a circuit of logic gates, so each operation serves all the tiles.
 *
 * For one tile, the plain rule is `count == 2 || (black && count == 1)`. The plain circuit adds the
 * six neighbours one at a time, as on paper, and keeps each binary digit of the count in a word:
 *
 *     for each neighbour:
 *         carry = ones & neighbour;  ones ^= neighbour;
 *         four_or_more |= twos & carry;  twos ^= carry;
 *     tomorrow = ~four_or_more & ((twos & ~ones) | (black & ones & ~twos));
 *
 * That is about 30 operations. The circuit below gives the same result in 16 or 14. You need not
 * follow it to follow the layouts.
 *
 * A tile's six neighbours are a western pair (nw, sw), an eastern pair (ne, se), and w and e. Count
 * each pair as one if either tile is black, add w and e, and call the sum k. If a pair is black
 * twice over, the true number is more than k. So a tile is black tomorrow in three cases:
 *
 *     k = 2, no pair doubled      two neighbours
 *     k = 1, a pair doubled       two neighbours
 *     k = 1, no pair doubled      one neighbour, if the tile itself is black
 *
 * That takes 12 operations, and-not among them, and 2 for each pair. Where two tiles share a pair,
 * as in strips/loops.h, that makes 14.
 */
#pragma once

#include "support/util.h"

/* A back end may define this, to stop the compiler from turning and-nots into more operations. */
#ifndef KEEP_AS_WRITTEN
#define KEEP_AS_WRITTEN(value) (void)0
#endif

/* A pair, and the tile that is level with it: w on the western side, and the tile itself on the
 * eastern. A tile's eastern side is the next tile's western side, so it need be worked out once. */
typedef struct side {
    bits either, both;
    bits level;
} side;

LB_INLINE side side_of(bits north, bits south, bits level) {
    return (side){.either = north | south, .both = north & south, .level = level};
}

LB_INLINE bits next_colour(side western, side eastern, bits east) {
    bits west = western.level;
    bits black = eastern.level;
    bits one_side = west ^ east;
    bits unlike_western = one_side ^ western.either;
    bits unlike_eastern = one_side ^ eastern.either;
    bits k_is_odd = unlike_western ^ eastern.either;
    bits k_is_1_or_2 = (unlike_western | unlike_eastern) ^ (west & east);

    bits doubled = western.both | eastern.both;
    bits not_two = k_is_odd ^ doubled;
    bits survives_with_one = black & ~doubled;
    KEEP_AS_WRITTEN(survives_with_one);
    bits ruled_out = not_two & ~survives_with_one;
    KEEP_AS_WRITTEN(ruled_out);
    return k_is_1_or_2 & ~ruled_out;
}
