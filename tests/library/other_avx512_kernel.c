/* The kernel of bitset-avx512 has two variants, and each CPU runs one. This is the other. */
#define VECTOR_BYTES 64
#define PERMUTES_PAY !__builtin_cpu_supports("avx512vbmi")
#include "day24/strips/backend.h"

const lb_backend other_avx512_kernel = {
    .name = "other", .summary = "", .needs = LB_AVX512, BITSET_OPERATIONS};
