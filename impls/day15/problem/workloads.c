/* What the benchmark times. At least two back ends that share no table gave each answer. The seeds
 * are ones whose answers are not tiny numbers, which a broken solver could hit by chance. */
#include "day15/problem/parts.h"

/* name, tier, shape, seed, last, values */
const lb_workload DAY15_WORKLOADS[] = {
    {"game-2020", "default", "game", 9, 2020, {942}, .work = 2020},
    {"game-30k", "default", "game", 9, 30000, {19}, .work = 30000},
    {"game-100k", "full", "game", 9, 100000, {107}, .work = 100000},
    {"game-300k", "default", "game", 9, 300000, {30659}, .work = 300000},
    {"game-1m", "default", "game", 9, 1000000, {2237}, .work = 1000000},
    {"game-3m", "default", "game", 9, 3000000, {8}, .work = 3000000},
    {"game-10m", "full", "game", 9, 10000000, {77}, .work = 10000000},
    {"game-30m", "quick", "game", 9, 0, {942, 26945}, .work = 30000000},
    {"game-100m", "full", "game", 9, 100000000, {341720}, .work = 100000000},
    {"second", "second", "game", 12, 0, {391, 14782730}, .work = 30000000},
    {0},
};
