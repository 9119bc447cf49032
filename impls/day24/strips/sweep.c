/* Orders the work of a pass so that it stays in cache, and shares it among threads.
 *
 * Playing one day over a large floor and then the next would fetch it from memory every day. So the
 * floor is cut into bands of rows, and a wave crosses each band from west to east, playing all the
 * days of the pass: day 1 at its front, day 2 one strip behind, and so on. Each day also works one
 * vector further north than the day before, so all that it reads is ready.
 *
 *                 day 3   day 2   day 1
 *               +-------+
 *               |       +-------+
 *     done      |       |       +-------+      not begun
 *               +-------+       |       |  -->
 *                       +-------+       |
 *                               +-------+
 *
 * A band depends only on the one north of it, so threads take bands in order, and each follows just
 * behind the wave before it. No tile is worked out twice, and none differently.
 */
#include <stdalign.h>

#include "day24/strips/layout.h"

enum {
    BAND_ROWS = 1024, /* at most; such a wave about fills a second-level cache */
    FEWEST_BAND_ROWS = 128,
    THREAD_EFFORT = 1 << 16, /* rows of strips, over all days, that repay another thread */
};

typedef struct progress {
    alignas(64) _Atomic int64_t fronts; /* done, counting those of all earlier bands */
} progress;

typedef struct sweep {
    const strip_floor *floor;
    int32_t days, top, band_rows, bands, fronts;
    int32_t threads;
    _Atomic int32_t next_band;
    progress *of_band; /* band b uses entry b % threads: at most that many are under way */
} sweep;

LB_INLINE void play_front(const sweep *job, int32_t band, int32_t front) {
    const strip_floor *floor = job->floor;
    const int32_t vector_rows = floor->kernel->vector_rows;
    int32_t first_day = LB_MAX(0, front - (floor->live.end - floor->live.begin) + 1);

    for (int32_t day = first_day; day < job->days && day <= front; day++) {
        int32_t index = floor->live.begin + front - day;
        int32_t top = job->top + band * job->band_rows - day * vector_rows;
        range rows = reach(floor->strips[index].seed, day + 1, vector_rows);
        if (band > 0) rows.begin = LB_MAX(rows.begin, top);
        if (band < job->bands - 1) rows.end = LB_MIN(rows.end, top + job->band_rows);
        if (is_empty(rows)) continue;

        ptrdiff_t start = strip_start(floor->grid, index) + rows.begin;
        word *before = day % 2 ? floor->tomorrow : floor->today;
        word *after = day % 2 ? floor->today : floor->tomorrow;
        floor->kernel->step(before + start, after + start, floor->grid.height,
                            rows.end - rows.begin);
    }
}

static void take_bands(void *argument) {
    sweep *job = argument;
    for (int32_t band = job->next_band++; band < job->bands; band = job->next_band++) {
        for (int32_t front = 0; front < job->fronts; front++) {
            int64_t done = (int64_t)band * job->fronts + front + 1;
            if (band > 0)
                lb_wait_for(&job->of_band[(band - 1) % job->threads].fronts, done - job->fronts);
            play_front(job, band, front);
            atomic_store_explicit(&job->of_band[band % job->threads].fronts, done,
                                  memory_order_release);
        }
    }
}

static void play_on_threads(sweep job, team *crew) {
    progress of_band[LB_MAX_THREADS];
    for (int32_t i = 0; i < job.threads; i++) atomic_init(&of_band[i].fronts, 0);
    job.of_band = of_band;
    lb_team_run(crew, job.threads, take_bands, &job);
}

static int32_t threads_worth_starting(const strip_floor *floor, int32_t days, int32_t height) {
    int64_t useful = LB_MIN(floor->effort * days / THREAD_EFFORT, height / FEWEST_BAND_ROWS);
    if (useful < 2) return 1;
    uint32_t allowed = floor->thread_limit ? floor->thread_limit : lb_cpu_count();
    return (int32_t)LB_MIN(useful, LB_MIN(allowed, LB_MAX_THREADS));
}

void lb_strips_sweep(const strip_floor *floor, team *crew, range rows, int32_t days) {
    int32_t vector_rows = floor->kernel->vector_rows;
    range all = reach(rows, days, vector_rows);
    int32_t height = all.end - all.begin;
    if (height == 0) return;

    sweep job = {.floor = floor, .days = days};
    job.threads = threads_worth_starting(floor, days, height);
    job.fronts = floor->live.end - floor->live.begin + days - 1;
    /* The same number of bands for each thread. */
    job.bands = (height - 1) / (BAND_ROWS * job.threads) * job.threads + job.threads;
    job.band_rows = (int32_t)lb_round_up(height / job.bands, vector_rows);
    /* The bands slide north as the days go by, so they start half of that distance south. */
    job.top = all.begin + days / 2 * vector_rows;
    if (job.threads > 1) {
        play_on_threads(job, crew);
        return;
    }
    for (int32_t band = 0; band < job.bands; band++) {
        for (int32_t front = 0; front < job.fronts; front++) play_front(&job, band, front);
    }
}
