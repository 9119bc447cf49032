/* Small helpers for the whole project. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define LB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define LB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LB_MAX(a, b) ((a) > (b) ? (a) : (b))

#define LB_INLINE static inline __attribute__((always_inline))
#define LB_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))

/* Compiles one function for an instruction set. Call it only if lb_cpu_features() has that. */
#ifdef __x86_64__
#define LB_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define LB_TARGET_AVX512                                                                           \
    __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")))
#else
#define LB_TARGET_AVX2
#define LB_TARGET_AVX512
#endif

static inline int64_t lb_round_down(int64_t value, int64_t power_of_two) {
    return value & -power_of_two;
}

static inline int64_t lb_round_up(int64_t value, int64_t power_of_two) {
    return (value + power_of_two - 1) & -power_of_two;
}

enum { LB_SMALL_PAGE = 4096, LB_HUGE_PAGE = 2 << 20 };

/* Writes to each page of a zeroed block, so that the kernel gives it memory now. */
static inline void lb_touch(void *block, size_t bytes, size_t page) {
    for (size_t at = 0; at < bytes; at += page) ((volatile char *)block)[at] = 0;
}

/* Fibonacci hashing: the top bits of the product depend on every bit of the key. */
static inline uint64_t lb_hash(uint64_t key, unsigned index_bits) {
    return (key * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - index_bits);
}

/* SplitMix64. `layoutbench gen` promises the same output forever, so this must never change. */
static inline uint64_t lb_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

/* Both ends are included. */
static inline int64_t lb_random_between(uint64_t *state, int64_t low, int64_t high) {
    return low + (int64_t)(lb_random(state) % (uint64_t)(high - low + 1));
}
