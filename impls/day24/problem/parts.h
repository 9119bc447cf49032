/* The parts that problem.c puts together. core/problem.h says what each is for. */
#pragma once

#include "core/problem.h"
#include "day24/support/hex.h"

/* reader.c and fast_reader.c */
size_t day24_read(lb_scanner *text, void *items);
bool day24_read_clean(const char *bytes, size_t length, lb_allocator *memory, lb_input *input);

/* Either array may be NULL, and both arrive zeroed. `steps` receives digits 0 to 5 for e, se, sw,
 * w, nw and ne, and a full stop after each path: at most one byte more than the text. */
size_t day24_read_steps(lb_scanner *text, lb_tile *flips, char *steps);

/* oracle.c */
void day24_oracle(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints);
lb_status day24_fingerprint(const lb_backend *backend, const void *state, lb_allocator *memory,
                            uint64_t *print);

/* cases.c */
extern const lb_edge_case DAY24_EDGE_CASES[];
uint64_t day24_random_case(FILE *file, uint64_t *random);
bool day24_simplify(FILE *file, const lb_input *input, unsigned attempt);

/* generator.c, printers.c and workloads.c */
void day24_write_path(FILE *file, lb_tile end);
extern const lb_shape DAY24_SHAPES[];
extern const lb_printer DAY24_PRINTERS[];
extern const lb_workload DAY24_WORKLOADS[];
