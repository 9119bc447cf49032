/* Two things that can be learned from a Day 15 game that has already been played.
 *
 * The limit: the flat loop, told which entry it will need some turns from now, fetches it early.
 * Each turn still depends on the last, but no read waits for memory. It is not a solver.
 *
 * The reads: how far into a flat table each turn looks, and whether it finds anything.
 */
#include "micro.h"
#include "runtime/solve.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Enough turns to cover a read from main memory, and few enough for the lines to stay in L1. */
enum { LOOKAHEAD = 128 };

uint32_t *future_record(const micro_job *job) {
    uint64_t bytes = (job->options.last + LOOKAHEAD) * sizeof(uint32_t);
    if (bytes > job->budget) return NULL;
    lb_heap heap = lb_heap_make(job->budget - bytes, LB_PAGES_AUTO);
    const lb_backend *backend = lb_backend_choose(&job->input, &job->options, heap.budget);
    uint32_t *future = calloc(1, bytes);
    if (!future) return NULL;

    lb_answer last = {.at = job->options.last};
    lb_status status = lb_solve_observed(backend, &job->input, &job->options, &heap.allocator,
                                         &last, 1, &(lb_observer){.spoken = future});
    if (status == LB_OK) return future;
    free(future);
    return NULL;
}

lb_status future_replay(const micro_job *job, const uint32_t *future, lb_allocator *memory,
                        lb_answer *answers) {
    uint64_t last = job->options.last;
    uint32_t *spoken_on = memory->allocate(memory, last * sizeof *spoken_on);
    if (!spoken_on) return LB_NO_MEMORY;

    /* Only a starting number can be too large for the table, so the replay begins after them. */
    uint64_t turn = 1;
    for (; turn <= job->input.count && turn < last; turn++)
        if (future[turn - 1] < last) spoken_on[future[turn - 1]] = (uint32_t)turn;
    uint64_t first = turn;
    uint32_t number = future[first - 1];

    for (size_t i = 0; i < job->answer_count; i++) {
        uint64_t at = answers[i].at;
        for (; turn < at; turn++) {
            __builtin_prefetch(&spoken_on[future[turn + LOOKAHEAD]], 1);
            uint32_t before = spoken_on[number];
            spoken_on[number] = (uint32_t)turn;
            number = before ? (uint32_t)turn - before : 0;
        }
        answers[i].value = at < first ? future[at - 1] : number;
    }
    memory->release(memory, spoken_on, last * sizeof *spoken_on);
    return LB_OK;
}

int print_reads(const micro_job *job) {
    enum { FIRST_BAND = 6, BANDS = 35 }; /* band n ends at 2^n bytes; the first is a cache line */
    uint32_t *future = future_record(job);
    if (!future) return FAIL(EXIT_TOO_BIG, "not enough memory to record the game");
    uint64_t seen[BANDS] = {0}, unseen[BANDS] = {0};
    int last_band = FIRST_BAND;
    for (uint64_t turn = job->input.count; turn < job->options.last; turn++) {
        uint64_t offset = (uint64_t)future[turn - 1] * sizeof(uint32_t);
        int band = 64 - __builtin_clzll(offset | 1U << (FIRST_BAND - 1));
        (future[turn] ? seen : unseen)[band]++;
        if (band > last_band) last_band = band;
    }
    for (int band = FIRST_BAND; band <= last_band; band++)
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", UINT64_C(1) << band, seen[band],
               unseen[band]);
    free(future);
    return EXIT_SUCCESS;
}
