/* As much of Google Benchmark as the cases need, for C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_state bench_state;
typedef void bench_function(bench_state *state, const void *argument);

/* Takes the --benchmark_ options out of `argv`. */
void bench_initialize(int *argc, char **argv);

/* With 0 iterations, Google Benchmark chooses how many. */
void bench_register(const char *name, bench_function *function, const void *argument,
                    uint64_t iterations);

/* Returns how many cases matched --benchmark_filter. */
size_t bench_run(void);

/* The timed loop. It must run until this returns false, which it does after bench_fail. */
bool bench_keep_running(bench_state *state);
void bench_set_paused(bench_state *state, bool paused);
void bench_fail(bench_state *state, const char *message);

void bench_set_counter(bench_state *state, const char *name, double value);
void bench_set_label(bench_state *state, const char *label);

#ifdef __cplusplus
}
#endif
