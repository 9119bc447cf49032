/* What the benchmark times. Golly and at least three families of back ends gave each answer. */
#include "day24/problem/parts.h"

/* Each has a line for the job, and a line for its answers. One without `last` solves both parts. */
/* clang-format off */
const lb_workload DAY24_WORKLOADS[] = {
    {.name = "lobby-10", .tier = "default", .shape = "lobby", .seed = 1, .last = 10,
     .values = {624}, .work = 5296},
    {.name = "lobby-30", .tier = "default", .shape = "lobby", .seed = 1, .last = 30,
     .values = {1076}, .work = 22112},
    {.name = "lobby-100", .tier = "quick", .shape = "lobby", .seed = 1,
     .values = {527, 4241}, .work = 197201},
    {.name = "lobby-300", .tier = "default", .shape = "lobby", .seed = 1, .last = 300,
     .values = {24831}, .work = 2842202},
    {.name = "lobby-1000", .tier = "default", .shape = "lobby", .seed = 1, .last = 1000,
     .values = {236613}, .work = 82175279, .is_long = true},
    {.name = "lobby-2000", .tier = "default", .shape = "lobby", .seed = 1, .last = 2000,
     .values = {922631}, .work = 624876093, .is_long = true},
    {.name = "lobby-4000", .tier = "full", .shape = "lobby", .seed = 1, .last = 4000,
     .values = {3642944}, .work = 4888808517, .is_long = true},
    /* Of 3,000 seeds, this one spreads furthest, so a grid that is too small shows. */
    {.name = "second", .tier = "second", .shape = "lobby", .seed = 533,
     .values = {513, 4460}, .work = 206700},
    {.name = "field-10", .tier = "default", .shape = "field", .seed = 1, .last = 10,
     .values = {2190}, .work = 21769},
    {.name = "field-100", .tier = "default", .shape = "field", .seed = 1, .last = 100,
     .values = {7743}, .work = 447874},
    {.name = "field-1000", .tier = "full", .shape = "field", .seed = 1, .last = 1000,
     .values = {262808}, .work = 95267951, .is_long = true},
    {.name = "clusters-10", .tier = "default", .shape = "clusters", .seed = 1, .last = 10,
     .values = {192}, .work = 2160, .max_memory = 1 << 30},
    {.name = "clusters-100", .tier = "default", .shape = "clusters", .seed = 1, .last = 100,
     .values = {19992}, .work = 646704, .max_memory = 1 << 30},
    {.name = "clusters-1000", .tier = "full", .shape = "clusters", .seed = 1, .last = 1000,
     .values = {2140171}, .work = 739503986, .max_memory = 1 << 30},
    {.name = "lone-100", .tier = "default", .shape = "lone", .seed = 1, .last = 100,
     .values = {3}, .work = 303},
    {.name = "lone-10k", .tier = "default", .shape = "lone", .seed = 1, .last = 10000,
     .values = {3}, .work = 30003},
    {.name = "lone-1m", .tier = "full", .shape = "lone", .seed = 1, .last = 1000000,
     .values = {3}, .work = 3000003},
    {0},
};
/* clang-format on */
