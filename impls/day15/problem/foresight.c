/* Two things that can be learned from a Day 15 game that has already been played.
 *
 * The limit: the flat loop, told which entry it will need some turns from now, fetches it early.
 * Each turn still depends on the last, but no read waits for memory. It is not a solver.
 *
 * The reads: how far into a flat table each turn looks, and whether it finds anything.
 */
#include <inttypes.h>

#include "day15/problem/parts.h"

lb_status day15_replay(const lb_input *input, uint64_t last, const uint32_t *future,
                       lb_allocator *memory, lb_answer *answers, size_t count) {
    uint32_t *spoken_on = memory->allocate(memory, last * sizeof *spoken_on);
    if (!spoken_on) return LB_NO_MEMORY;
    lb_touch(spoken_on, last * sizeof *spoken_on, LB_HUGE_PAGE); /* as core/first_writer.h does */

    /* Only a starting number can be too large for the table, so the replay begins after them. */
    uint64_t turn = 1;
    for (; turn <= input->count && turn < last; turn++) {
        uint32_t start = future[turn - 1];
        if (start < last) spoken_on[start] = (uint32_t)turn;
    }
    uint64_t first = turn;
    uint32_t number = future[first - 1];

    for (size_t i = 0; i < count; i++) {
        uint64_t at = answers[i].at;
        for (; turn < at; turn++) {
            __builtin_prefetch(&spoken_on[future[turn + LB_LOOKAHEAD]], 1);
            uint32_t before = spoken_on[number];
            spoken_on[number] = (uint32_t)turn;
            number = before ? (uint32_t)turn - before : 0;
        }
        answers[i].value = at < first ? future[at - 1] : number;
    }
    memory->release(memory, spoken_on, last * sizeof *spoken_on);
    return LB_OK;
}

void day15_print_reads(FILE *file, const lb_input *input, uint64_t last, const uint32_t *future) {
    enum { FIRST_BAND = 6, BANDS = 35 }; /* band n ends at 2^n bytes; the first is a cache line */
    uint64_t seen[BANDS] = {0};
    uint64_t unseen[BANDS] = {0};
    int last_band = FIRST_BAND;
    for (uint64_t turn = input->count; turn < last; turn++) {
        uint64_t offset = (uint64_t)future[turn - 1] * sizeof(uint32_t);
        int offset_bits = 64 - __builtin_clzll(offset | 1);
        int band = LB_MAX(offset_bits, FIRST_BAND);
        /* The next turn speaks 0 only if the read found nothing. */
        if (future[turn] != 0) {
            seen[band]++;
        } else {
            unseen[band]++;
        }
        if (band > last_band) last_band = band;
    }
    for (int band = FIRST_BAND; band <= last_band; band++)
        fprintf(file, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", UINT64_C(1) << band, seen[band],
                unseen[band]);
}
