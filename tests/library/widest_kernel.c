/* The kernel of bitset-avx512, compiled for whatever CPU runs the tests. No emulator at hand offers
 * AVX-512, so this is how its 32-row vectors are tested on a machine without it. */
#define VECTOR_BYTES 64
#include "day24/strips/backend.h"

const lb_backend widest_kernel = {.name = "widest", .summary = "", BITSET_OPERATIONS};
