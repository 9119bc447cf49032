/* What the benchmark times. Golly and at least three families of back ends gave each answer. */
#include "day24/problem/parts.h"

/* name, tier, shape, seed, last, values */
const lb_workload DAY24_WORKLOADS[] = {
    {"lobby-10", "default", "lobby", 1, 10, {624}, .work = 5296},
    {"lobby-30", "default", "lobby", 1, 30, {1076}, .work = 22112},
    {"lobby-100", "quick", "lobby", 1, 0, {527, 4241}, .work = 197201},
    {"lobby-300", "default", "lobby", 1, 300, {24831}, .work = 2842202},
    {"lobby-1000", "default", "lobby", 1, 1000, {236613}, .work = 82175279, .is_long = true},
    {"lobby-2000", "default", "lobby", 1, 2000, {922631}, .work = 624876093, .is_long = true},
    {"lobby-4000", "full", "lobby", 1, 4000, {3642944}, .work = 4888808517, .is_long = true},
    /* Of 3,000 seeds, this one spreads furthest, so a grid that is too small shows. */
    {"second", "second", "lobby", 533, 0, {513, 4460}, .work = 206700},
    {"field-10", "default", "field", 1, 10, {2190}, .work = 21769},
    {"field-100", "default", "field", 1, 100, {7743}, .work = 447874},
    {"field-1000", "full", "field", 1, 1000, {262808}, .work = 95267951, .is_long = true},
    {"clusters-10", "default", "clusters", 1, 10, {192}, .work = 2160, .max_memory = 1 << 30},
    {"clusters-100", "default", "clusters", 1, 100, {19992}, .work = 646704, .max_memory = 1 << 30},
    {"clusters-1000",
     "full",
     "clusters",
     1,
     1000,
     {2140171},
     .work = 739503986,
     .max_memory = 1 << 30},
    {"lone-100", "default", "lone", 1, 100, {3}, .work = 303},
    {"lone-10k", "default", "lone", 1, 10000, {3}, .work = 30003},
    {"lone-1m", "full", "lone", 1, 1000000, {3}, .work = 3000003},
    {0},
};
