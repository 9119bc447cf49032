/* Day 24's input, 64 bytes at a time.
 *
 * Comparing a chunk with each letter gives a 64-bit mask per letter. The grammar is then a few
 * logic operations on masks, and no path is walked, because its end follows from counting bits:
 *
 *     r = (letters s) - (letters n)
 *     q = (letters e not after s) - (letters w not after n)
 */
#include <string.h>

#include "parse/parse.h"

enum { CHUNK = 64 };

#if defined(__x86_64__) || defined(__aarch64__)

#ifdef __x86_64__
#include <immintrin.h>

enum { NEEDS = LB_AVX2 };

LB_TARGET_AVX2 LB_INLINE uint64_t find(const char *chunk, char letter) {
    const __m256i *halves = (const __m256i *)chunk, wanted = _mm256_set1_epi8(letter);
    uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), wanted));
    uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), wanted));
    return (uint64_t)high << 32 | low;
}
#else
#include <arm_neon.h>

enum { NEEDS = LB_NEON };

/* NEON has no instruction to gather a bit from each byte, so weigh the bytes and add them up. */
LB_INLINE uint64_t find(const char *chunk, char letter) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t found[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)chunk + 16 * i);
        found[i] = vceqq_u8(bytes, vdupq_n_u8((uint8_t)letter)) & weights;
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

/* CRLF is then a line ending and a blank line, which flips nothing. */
LB_TARGET_AVX2 LB_INLINE uint64_t find_line_ends(const char *chunk) {
    return find(chunk, '\n') | find(chunk, '\r');
}

/* The mask of the bytes that follow those in `mask`. `carry` joins one chunk to the next. */
LB_INLINE uint64_t after(uint64_t mask, uint64_t *carry) {
    uint64_t following = mask << 1 | *carry;
    *carry = mask >> 63;
    return following;
}

LB_INLINE int32_t surplus(uint64_t plus, uint64_t minus, uint64_t within) {
    return __builtin_popcountll(plus & within) - __builtin_popcountll(minus & within);
}

/* The text as whole chunks, and then its rest padded with newlines, which ends the last line. */
typedef struct chunks {
    const char *bytes;
    size_t whole;
    char rest[CHUNK];
} chunks;

LB_INLINE const char *chunk_at(const chunks *text, size_t index) {
    return index < text->whole ? text->bytes + index * CHUNK : text->rest;
}

LB_TARGET_AVX2 static size_t count_lines(const chunks *text) {
    size_t count = 0;
    uint64_t carry = 0;
    for (size_t i = 0; i <= text->whole; i++) {
        uint64_t newline = find_line_ends(chunk_at(text, i));
        count += (size_t)__builtin_popcountll(newline & after(~newline, &carry));
    }
    return count;
}

LB_TARGET_AVX2 static bool read_lines(const chunks *text, lb_tile *flips) {
    uint64_t carry_n = 0, carry_s = 0, carry_letter = 0;
    lb_tile walked = {0, 0}; /* from the start of the open line to the start of the chunk */

    for (size_t i = 0; i <= text->whole; i++) {
        const char *chunk = chunk_at(text, i);
        uint64_t e = find(chunk, 'e'), w = find(chunk, 'w');
        uint64_t n = find(chunk, 'n'), s = find(chunk, 's'), newline = find_line_ends(chunk);
        uint64_t after_n = after(n, &carry_n), after_s = after(s, &carry_s);
        if (~(e | w) & (~(n | s | newline) | after_n | after_s)) return false;

        uint64_t east = e & ~after_s, west = w & ~after_n, unread = UINT64_MAX;
        for (uint64_t ends = newline & after(~newline, &carry_letter); ends; ends &= ends - 1) {
            uint64_t line = unread & (ends ^ (ends - 1));
            *flips++ =
                (lb_tile){walked.q + surplus(east, west, line), walked.r + surplus(s, n, line)};
            walked = (lb_tile){0, 0};
            unread ^= line;
        }
        walked.q += surplus(east, west, unread);
        walked.r += surplus(s, n, unread);
    }
    return true;
}

bool lb_read_clean_paths(const char *bytes, size_t length, lb_allocator *memory, lb_input *input) {
    if (length == 0 || !(lb_cpu_features() & NEEDS)) return false;
    if (length > 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        length -= 3;
    }

    chunks text = {.bytes = bytes, .whole = length / CHUNK};
    memset(text.rest, '\n', CHUNK);
    memcpy(text.rest, bytes + text.whole * CHUNK, length % CHUNK);

    size_t count = count_lines(&text), size = count * sizeof(lb_tile);
    lb_tile *flips = count ? memory->allocate(memory, size) : NULL;
    if (!flips) return false;
    if (!read_lines(&text, flips)) {
        memory->release(memory, flips, size);
        return false;
    }
    *input = (lb_input){.puzzle = LB_DAY24, .count = count, .flips = flips, .held_bytes = size};
    return true;
}

#else

bool lb_read_clean_paths(const char *bytes, size_t length, lb_allocator *memory, lb_input *input) {
    (void)bytes, (void)length, (void)memory, (void)input;
    return false;
}

#endif
