/* Day 24's input, 64 bytes at a time.
 *
 * Comparing a chunk with each letter gives a 64-bit mask per letter. The grammar is then a few
 * logic operations on masks, and no path is walked, because its end follows from counting bits:
 *
 *     r = (letters s) - (letters n)
 *     q = (letters e not after s) - (letters w not after n)
 */
#include <string.h>

#include "day24/problem/parts.h"

enum { CHUNK = 64 };

#if defined(__x86_64__) || defined(__aarch64__)

#ifdef __x86_64__
#include <immintrin.h>

enum { NEEDS = LB_AVX2 };

LB_TARGET_AVX512 static inline uint64_t find_avx512(const char *chunk, char letter) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(chunk), _mm512_set1_epi8(letter));
}

LB_TARGET_AVX2 static inline uint64_t find_in_parts(const char *chunk, char letter) {
    const __m256i *halves = (const __m256i *)chunk;
    const __m256i wanted = _mm256_set1_epi8(letter);
    uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), wanted));
    uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), wanted));
    return (uint64_t)high << 32 | low;
}
#else
#include <arm_neon.h>

enum { NEEDS = LB_NEON };

/* NEON has no instruction to gather a bit from each byte, so weigh the bytes and add them up. */
static inline uint64_t find_in_parts(const char *chunk, char letter) {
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

/* Gives the mask of one letter in a chunk. It is always a constant, so calls to it are inlined. */
typedef uint64_t finder(const char *chunk, char letter);

/* CRLF is then a line ending and a blank line, which flips nothing. */
LB_INLINE uint64_t find_line_ends(finder *find, const char *chunk) {
    return find(chunk, '\n') | find(chunk, '\r');
}

/* The mask of the bytes that follow those in `mask`. `earlier` is that of the chunk before. */
LB_INLINE uint64_t after(uint64_t mask, uint64_t earlier) {
    return mask << 1 | earlier >> 63;
}

/* How many more bits `plus` has than `minus`, among those of `within`. */
LB_INLINE int32_t surplus(uint64_t plus, uint64_t minus, uint64_t within) {
    return __builtin_popcountll(plus & within) - __builtin_popcountll(minus & within);
}

/* The text as whole chunks, and then its rest padded with newlines, which ends the last line. */
typedef struct chunks {
    const char *begin, *end;
    char rest[CHUNK];
} chunks;

/* What one chunk hands on to the next. */
typedef struct reader {
    uint64_t n, s, newline; /* its masks */
    lb_tile walked;         /* from the start of the open line to the end of the chunk */
    lb_tile *flips;         /* the next to write */
} reader;

/* Where lines end in a chunk, blank ones aside. */
LB_INLINE uint64_t ends_of_paths(reader *self, uint64_t newline) {
    uint64_t ends = newline & ~after(newline, self->newline);
    self->newline = newline;
    return ends;
}

LB_INLINE size_t count_paths(finder *find, const chunks *text) {
    reader self = {.newline = UINT64_MAX};
    size_t count = 0;
    for (const char *chunk = text->begin; chunk < text->end; chunk += CHUNK) {
        uint64_t ends = ends_of_paths(&self, find_line_ends(find, chunk));
        count += (size_t)__builtin_popcountll(ends);
    }
    uint64_t last_ends = ends_of_paths(&self, find_line_ends(find, text->rest));
    return count + (size_t)__builtin_popcountll(last_ends);
}

LB_INLINE bool read_chunk(finder *find, reader *self, const char *chunk) {
    uint64_t e = find(chunk, 'e');
    uint64_t w = find(chunk, 'w');
    uint64_t n = find(chunk, 'n');
    uint64_t s = find(chunk, 's');
    uint64_t newline = find_line_ends(find, chunk);
    uint64_t after_n = after(n, self->n);
    uint64_t after_s = after(s, self->s);

    /* An e or w may stand anywhere, and nothing else may follow an n or s. */
    uint64_t mid_step = after_n | after_s;
    uint64_t valid = e | w | ((n | s | newline) & ~mid_step);
    if (valid != UINT64_MAX) return false;
    self->n = n;
    self->s = s;

    /* Counting from the start of the chunk, a path is the difference between two counts. */
    uint64_t east = e & ~after_s;
    uint64_t west = w & ~after_n;
    lb_tile start = {-self->walked.q, -self->walked.r};
    for (uint64_t ends = ends_of_paths(self, newline); ends; ends &= ends - 1) {
        uint64_t so_far = ends ^ (ends - 1); /* every bit up to the first end that is left */
        lb_tile end = {surplus(east, west, so_far), surplus(s, n, so_far)};
        *self->flips++ = (lb_tile){end.q - start.q, end.r - start.r};
        start = end;
    }
    lb_tile whole = {surplus(east, west, UINT64_MAX), surplus(s, n, UINT64_MAX)};
    self->walked = (lb_tile){whole.q - start.q, whole.r - start.r};
    return true;
}

LB_INLINE bool read_paths(finder *find, const chunks *text, lb_tile *flips) {
    reader self = {.newline = UINT64_MAX, .flips = flips};
    const char *end = text->end;
    for (const char *chunk = text->begin; chunk < end; chunk += CHUNK) {
        if (!read_chunk(find, &self, chunk)) return false;
    }
    return read_chunk(find, &self, text->rest);
}

LB_INLINE bool read_with(finder *find, const chunks *text, lb_allocator *memory, lb_input *input) {
    size_t count = count_paths(find, text);
    if (count == 0) return false;
    size_t size = count * sizeof(lb_tile);
    lb_tile *flips = memory->allocate(memory, size);
    if (!flips) return false;
    if (!read_paths(find, text, flips)) {
        memory->release(memory, flips, size);
        return false;
    }
    *input = (lb_input){.puzzle = LB_DAY24, .count = count, .flips = flips, .held_bytes = size};
    return true;
}

LB_TARGET_AVX2 static bool read_in_parts(const chunks *text, lb_allocator *memory,
                                         lb_input *input) {
    return read_with(find_in_parts, text, memory, input);
}

#ifdef __x86_64__
LB_TARGET_AVX512 static bool read_avx512(const chunks *text, lb_allocator *memory,
                                         lb_input *input) {
    return read_with(find_avx512, text, memory, input);
}
#endif

bool day24_read_clean(const char *bytes, size_t length, lb_allocator *memory, lb_input *input) {
    if (length == 0 || !(lb_cpu_features() & NEEDS)) return false;
    bool has_byte_order_mark = length > 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0;
    if (has_byte_order_mark) {
        bytes += 3;
        length -= 3;
    }

    chunks text = {.begin = bytes, .end = bytes + length / CHUNK * CHUNK};
    memset(text.rest, '\n', CHUNK);
    memcpy(text.rest, text.end, length % CHUNK);
#ifdef __x86_64__
    if (lb_cpu_features() & LB_AVX512) return read_avx512(&text, memory, input);
#endif
    return read_in_parts(&text, memory, input);
}

#else

bool day24_read_clean(const char *bytes, size_t length, lb_allocator *memory, lb_input *input) {
    (void)bytes;
    (void)length;
    (void)memory;
    (void)input;
    return false;
}

#endif
