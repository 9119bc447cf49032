/* The problem: how to read, generate and check a list of counters. */
#include "core/problem.h"

static size_t read_counters(lb_scanner *text, void *items) {
    size_t count = 0;
    for (; lb_next_value(text); count++) {
        uint32_t number = lb_take_number(text);
        if (items) ((uint32_t *)items)[count] = number;
    }
    return count;
}

static void oracle(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints) {
    (void)prints;
    for (size_t i = 0; i < input->count; i++) {
        uint32_t counter = input->numbers[i];
        for (uint64_t step = 0; step <= last; step++, counter = 5 * counter + 1)
            values[step] += counter;
    }
}

static void write_counters(FILE *file, uint64_t *random) {
    for (int i = 0; i < 20000; i++) fprintf(file, "%d\n", (int)lb_random_between(random, 0, 999));
}

static const lb_shape SHAPES[] = {{"random", "20,000 counters", write_counters}, {0}};
static const lb_workload WORKLOADS[] = {{"random-500", "quick", "random", .seed = 1}, {0}};

LB_PROBLEM = {
    .name = "counters", .id = 100, .title = "Counters", .subject = "a sum",
    .unit = "step", .most = 1000000, .parts = {10, 500},
    .read = read_counters, .items = "counters",
    .item_size = sizeof(uint32_t), .items_field = offsetof(lb_input, numbers),
    .oracle = oracle, .shapes = SHAPES, .workloads = WORKLOADS,
};
