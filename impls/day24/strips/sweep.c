/* Orders the work of a pass so that it stays in cache, and shares it among threads.
 *
 * Playing one day over a large floor and then the next would fetch it from memory every day. Better
 * to play all the days of the pass on one piece while that is in cache. But a piece needs its
 * neighbours' edges from the day before, so it can't run ahead of them. The cure is time skewing:
 * each day's piece is set back from the previous day's, to where all that it reads is ready.
 *
 * The floor is cut into bands of rows, and a piece is one strip of one band. A diagonal is day 1
 * of a strip, then day 2 of the strip to its west, and so on, each a vector of rows further north:
 *
 *                 day 3   day 2   day 1
 *               +-------+
 *               |       +-------+
 *     done      |       |       +-------+      not begun
 *               +-------+       |       |  -->
 *                       +-------+       |
 *                               +-------+
 *
 * The next diagonal lies one strip further east, and so reads mostly what this one left in cache.
 * The skew is also why two buffers are enough: by the time day 2 overwrites a piece of day 0, every
 * part of day 1 that reads it has been played.
 *
 * A band needs only the band north of it, and only as far as the same diagonal. So threads form a
 * pipeline: each takes the next band, and stays behind the thread to its north. That one may
 * run ahead freely, because its later days lie further north, away from what the south reads. No
 * tile is worked out twice, and the result is the same for any number of threads.
 */
#include "day24/strips/sweep.h"

#include <stdalign.h>

enum {
    BAND_ROWS = 1024, /* roughly; a diagonal of this height about fills a second-level cache */
    FEWEST_BAND_ROWS = 128,
    WORK_A_THREAD = 1 << 16, /* rows, over all strips and days, that repay another thread */
};

/* How far a band has come. It has a cache line to itself, to avoid false sharing. The count starts
 * from the diagonals of all earlier bands, so a later band can reuse it with no reset. */
typedef struct progress {
    alignas(64) _Atomic int64_t diagonals;
} progress;

typedef struct sweep {
    const strip_grid *grid;
    const kernel *loops;
    int32_t days;
    int32_t top; /* the row at which band 0 starts on the first day */
    int32_t band_rows, bands;
    int32_t diagonals; /* in each band */
    int32_t threads;
    _Atomic int32_t next_band;
    progress *of_band; /* band b uses entry b % threads, which is free: bands end in order */
} sweep;

/* `day` counts from 0, here and below. */
LB_INLINE void play_rows(const strip_grid *grid, const kernel *loops, int32_t day, int32_t index,
                         range rows) {
    if (is_empty(rows)) return;
    ptrdiff_t start = strip_start(grid->box, index) + rows.begin;
    word *before = day % 2 ? grid->tomorrow : grid->today;
    word *after = day % 2 ? grid->today : grid->tomorrow;
    loops->step(before + start, after + start, grid->box.height, rows.end - rows.begin);
}

/* A floor that stays in the first-level cache needs no skewing. */
static void play_day_by_day(const strip_grid *shared, const kernel *loops, int32_t days) {
    const strip_grid grid = *shared;
    for (int32_t day = 0; day < days; day++) {
        for (int32_t index = grid.live.begin; index < grid.live.end; index++)
            play_rows(&grid, loops, day, index,
                      reach(grid.strips[index].seed, day + 1, loops->vector_rows));
    }
}

/* Near either end of a band, part of a diagonal is off the live strips. */
LB_INLINE void play_diagonal(const sweep *job, int32_t band, int32_t diagonal) {
    const strip_grid *grid = job->grid;
    const int32_t vector_rows = job->loops->vector_rows;
    int32_t first_day = LB_MAX(0, diagonal - (grid->live.end - grid->live.begin) + 1);

    for (int32_t day = first_day; day < job->days && day <= diagonal; day++) {
        int32_t index = grid->live.begin + diagonal - day;
        int32_t top = job->top + band * job->band_rows - day * vector_rows;
        /* The rows that may be black by now, cut to the band. The outer bands have no outer edge.
         */
        range rows = reach(grid->strips[index].seed, day + 1, vector_rows);
        if (band > 0) rows.begin = LB_MAX(rows.begin, top);
        if (band < job->bands - 1) rows.end = LB_MIN(rows.end, top + job->band_rows);
        play_rows(grid, job->loops, day, index, rows);
    }
}

/* What each thread runs. Before a diagonal it waits until the band to the north has played it. */
static void take_bands(void *argument) {
    sweep *job = argument;
    for (int32_t band = job->next_band++; band < job->bands; band = job->next_band++) {
        for (int32_t diagonal = 0; diagonal < job->diagonals; diagonal++) {
            int64_t done = (int64_t)band * job->diagonals + diagonal + 1;
            if (band > 0)
                lb_wait_for(&job->of_band[(band - 1) % job->threads].diagonals,
                            done - job->diagonals);
            play_diagonal(job, band, diagonal);
            atomic_store_explicit(&job->of_band[band % job->threads].diagonals, done,
                                  memory_order_release);
        }
    }
}

static int32_t threads_worth_starting(const pass *plan, int32_t height, uint32_t limit) {
    int64_t useful =
        LB_MIN(plan->daily_work * plan->days / WORK_A_THREAD, height / FEWEST_BAND_ROWS);
    if (useful < 2) return 1;
    uint32_t allowed = limit ? limit : lb_cpu_count();
    return (int32_t)LB_MIN(useful, LB_MIN(allowed, LB_MAX_THREADS));
}

void lb_strips_sweep(const strip_grid *grid, const kernel *loops, const pass *plan, team *pool,
                     uint32_t thread_limit) {
    int32_t days = plan->days, vector_rows = loops->vector_rows;
    if (plan->daily_work <= BAND_ROWS) {
        play_day_by_day(grid, loops, days);
        return;
    }
    range all = reach(plan->rows, days, vector_rows);
    int32_t height = all.end - all.begin;

    sweep job = {.grid = grid, .loops = loops, .days = days};
    job.threads = threads_worth_starting(plan, height, thread_limit);
    job.diagonals = grid->live.end - grid->live.begin + days - 1;
    /* The same number of bands for each thread. */
    job.bands = (height - 1) / (BAND_ROWS * job.threads) * job.threads + job.threads;
    job.band_rows = (int32_t)lb_round_up(height / job.bands, vector_rows);
    /* The bands slide north as the days go by. Starting half of that distance south gives the first
     * and the last a like share of the work. */
    job.top = all.begin + days / 2 * vector_rows;

    progress of_band[LB_MAX_THREADS];
    for (int32_t i = 0; i < job.threads; i++) atomic_init(&of_band[i].diagonals, 0);
    job.of_band = of_band;
    lb_team_run(pool, job.threads, take_bands, &job, (double)plan->daily_work * days);
}
