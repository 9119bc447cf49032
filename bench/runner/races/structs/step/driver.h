/* These are the functions that the parts of a step's program call in each other. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* main_file.py writes these. */
size_t lb_record_size(void);
int lb_allocate(size_t count);
void lb_use_block(void *block, size_t count);
void lb_fill(void);
uint64_t lb_step(void);
void lb_mix_items(void);
void lb_mix_globals(void);

/* guards.c has these. The second gives the program's exit code. */
void lb_forbid_writing_files(void);
int lb_count_touched_pages(size_t count);
