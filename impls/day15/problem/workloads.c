/* What the benchmark times. At least two back ends that share no table gave each answer. The seeds
 * are ones whose answers are not tiny numbers, which a broken solver could hit by chance. */
#include "day15/problem/parts.h"

/* Each has a line for the job, and a line for its answers. One without `last` solves both parts. */
/* clang-format off */
const lb_workload DAY15_WORKLOADS[] = {
    {.name = "game-2020", .tier = "default", .shape = "game", .seed = 9, .last = 2020,
     .values = {942}, .work = 2020},
    {.name = "game-30k", .tier = "default", .shape = "game", .seed = 9, .last = 30000,
     .values = {19}, .work = 30000, .fits_in_cache = true},
    {.name = "game-100k", .tier = "full", .shape = "game", .seed = 9, .last = 100000,
     .values = {107}, .work = 100000},
    {.name = "game-300k", .tier = "default", .shape = "game", .seed = 9, .last = 300000,
     .values = {30659}, .work = 300000},
    {.name = "game-1m", .tier = "default", .shape = "game", .seed = 9, .last = 1000000,
     .values = {2237}, .work = 1000000},
    {.name = "game-3m", .tier = "default", .shape = "game", .seed = 9, .last = 3000000,
     .values = {8}, .work = 3000000},
    {.name = "game-10m", .tier = "full", .shape = "game", .seed = 9, .last = 10000000,
     .values = {77}, .work = 10000000},
    {.name = "game-30m", .tier = "quick", .shape = "game", .seed = 9,
     .values = {942, 26945}, .work = 30000000},
    {.name = "game-100m", .tier = "full", .shape = "game", .seed = 9, .last = 100000000,
     .values = {341720}, .work = 100000000},
    {.name = "second", .tier = "second", .shape = "game", .seed = 12,
     .values = {391, 14782730}, .work = 30000000},
    {0},
};
/* clang-format on */
