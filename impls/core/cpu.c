#include "core/cpu.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/kernel.h"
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

const char *const LB_ISA_NAMES[LB_ISA_COUNT] = {"baseline", "avx2", "avx512", "neon"};

static uint32_t environment_mask(void) {
    static const uint32_t masks[LB_ISA_COUNT] = {0, LB_AVX2, LB_AVX2 | LB_AVX512, LB_NEON};
    const char *level = getenv(LB_ISA_VARIABLE);
    for (size_t i = 0; level && i < LB_ISA_COUNT; i++) {
        if (strcmp(level, LB_ISA_NAMES[i]) == 0) return masks[i];
    }
    return UINT32_MAX;
}

uint32_t lb_cpu_features(void) {
    if (detected == NOT_YET_KNOWN) detected = hardware_features() & environment_mask();
    return detected & allowed;
}

void lb_cpu_allow(uint32_t features) {
    allowed = features;
}

static uint32_t cores_in_affinity(void) {
#ifdef __linux__
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0) return (uint32_t)CPU_COUNT(&usable);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)LB_MAX(online, 1);
}

/* A container's quota does not show in the affinity mask. Its files are read only once. */
uint32_t lb_cpu_count(void) {
    static _Atomic uint64_t quota;
    if (quota == 0) quota = lb_cgroup_cores("");
    uint32_t cores = cores_in_affinity();
    return (uint32_t)LB_MIN(cores, quota);
}
