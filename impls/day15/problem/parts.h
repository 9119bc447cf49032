/* The parts that problem.c puts together. core/problem.h says what each is for. */
#pragma once

#include "core/problem.h"

/* reader.c and oracle.c */
size_t day15_read(lb_scanner *text, void *items);
void day15_oracle(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints);

/* cases.c and workloads.c */
extern const lb_edge_case DAY15_EDGE_CASES[];
uint64_t day15_random_case(FILE *file, uint64_t *random);
extern const lb_workload DAY15_WORKLOADS[];

/* foresight.c */
lb_status day15_replay(const lb_input *input, uint64_t last, const uint32_t *future,
                       lb_allocator *memory, lb_answer *answers, size_t count);
void day15_print_reads(FILE *file, const lb_input *input, uint64_t last, const uint32_t *future);
