#include "shim.h"

#include <benchmark/benchmark.h>

struct bench_state {
    benchmark::State &inner;
};

void bench_initialize(int *argc, char **argv) {
    benchmark::Initialize(argc, argv);
}

void bench_register(const char *name, bench_function *function, const void *argument,
                    uint64_t iterations) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
    auto *added = benchmark::RegisterBenchmark(name, [=](benchmark::State &inner) {
        bench_state state{inner};
        function(&state, argument);
    });
    // Without these two, work on other threads would be invisible.
    added->UseRealTime()->MeasureProcessCPUTime();
    if (iterations > 0) added->Iterations(static_cast<benchmark::IterationCount>(iterations));
}

size_t bench_run(void) {
    size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return matched;
}

bool bench_keep_running(bench_state *state) {
    return state->inner.KeepRunning();
}

void bench_set_paused(bench_state *state, bool paused) {
    if (paused) {
        state->inner.PauseTiming();
    } else {
        state->inner.ResumeTiming();
    }
}

void bench_fail(bench_state *state, const char *message) {
    state->inner.SkipWithError(message);
}

void bench_set_counter(bench_state *state, const char *name, double value) {
    state->inner.counters[name] = value;
}

void bench_set_label(bench_state *state, const char *label) {
    state->inner.SetLabel(label);
}
