#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layoutbench.h"
#include "support/util.h"

#define NOT_YET_KNOWN UINT32_MAX

static _Atomic uint32_t detected = NOT_YET_KNOWN;
static _Atomic uint32_t allowed = UINT32_MAX;

static uint32_t hardware_features(void) {
#if defined(__x86_64__)
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (!avx2) return 0;
    return avx512 ? LB_AVX2 | LB_AVX512 : LB_AVX2;
#elif defined(__aarch64__)
    return LB_NEON;
#else
    return 0;
#endif
}

static uint32_t environment_mask(void) {
    const char *level = getenv("LAYOUTBENCH_ISA");
    if (level && strcmp(level, "baseline") == 0) return 0;
    if (level && strcmp(level, "avx2") == 0) return LB_AVX2;
    return UINT32_MAX;
}

uint32_t lb_cpu_features(void) {
    if (detected == NOT_YET_KNOWN) detected = hardware_features() & environment_mask();
    return detected & allowed;
}

void lb_cpu_allow(uint32_t features) {
    allowed = features;
}

uint32_t lb_cpu_count(void) {
#ifdef __linux__
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0) return (uint32_t)CPU_COUNT(&usable);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)LB_MAX(online, 1);
}
