/* rule.h for AVX-512, where any logic function of three inputs is one instruction (ternary logic).
 *
 * A full adder is then two operations, so plain counting wins. The two sides and the eastern
 * neighbour are seven tiles: a tile and its six neighbours. It is black tomorrow if they add up to
 * 2, or to 3 with the tile itself among them. That takes 4 operations, and 2 for each side.
 */
#pragma once

#include <immintrin.h>

#include "support/util.h"

/* The instruction takes its function as a truth table. An expression in A, B and C gives that. */
enum { A = 0xf0, B = 0xcc, C = 0xaa };
#define LOGIC(a, b, c, function)                                                                   \
    ((bits)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), 0xff & (function)))

typedef struct side {
    bits ones, twos; /* how many of its three tiles are black */
    bits level;
} side;

/* A full adder. The instruction overwrites its first input, so the carry is worked out from the sum
 * and not from `a`, which would have to be copied. */
LB_INLINE side side_of(bits a, bits b, bits level) {
    bits ones = LOGIC(a, b, level, A ^ B ^ C);
    bits twos = LOGIC(b, level, ones, (A & B) | ((A | B) & ~C));
    return (side){.ones = ones, .twos = twos, .level = level};
}

LB_INLINE bits next_colour(side western, side eastern, bits east) {
    side low = side_of(western.ones, eastern.ones, east);
    bits two_or_three = LOGIC(western.twos, eastern.twos, low.twos, (A ^ B ^ C) & ~(A & B & C));
    return LOGIC(two_or_three, low.ones, eastern.level, A & (~B | C));
}
