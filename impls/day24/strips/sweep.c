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
 * Threads are best kept apart, because moving a cache line between two cores can cost more than
 * playing it. So each takes one share of the rows, and plays the whole pass there alone. It can't
 * know what happens beyond its share, so it gives up one more row at that edge each day. The seam
 * that this leaves between two shares is played afterwards (split tiling):
 *
 *     day 1    0 0 0 0 0 0 s s 1 1 1 1 1 1        rows from north to south, by who plays them:
 *     day 2    0 0 0 0 0 s s s s 1 1 1 1 1        thread 0, the seam, or thread 1
 *     day 3    0 0 0 0 s s s s s s 1 1 1 1
 *
 * The result is the same for any number of threads.
 */
#include "day24/strips/sweep.h"

#include "support/clock.h"

enum {
    BAND_ROWS = 1024, /* roughly; a diagonal of this height about fills a second-level cache */
    FEWEST_SHARE_ROWS = 128, /* leaves a vector between two seams on the last day */
    VECTORS_A_THREAD = 4096, /* of rows, over all strips and days, that repay another thread */
};

/* The north or south side of a band: its row on the first day, and how far it moves each day. */
typedef struct edge {
    int32_t row, drift;
} edge;

/* The two sides of a seam. Each is also the way that its edge drifts. */
enum { NORTH = -1, SOUTH = 1 };

typedef struct sweep {
    const strip_grid *grid;
    const kernel *loops;
    int32_t days;
    int32_t shares;
    range rows;
    _Atomic int32_t shares_left;
} sweep;

/* `day` counts from 0, here and below. */
LB_INLINE void play_rows(const strip_grid *grid, step_loop *step, int32_t day, int32_t index,
                         range rows) {
    if (is_empty(rows)) return;
    ptrdiff_t start = strip_start(grid->box, index) + rows.begin;
    word *before = day % 2 ? grid->tomorrow : grid->today;
    word *after = day % 2 ? grid->today : grid->tomorrow;
    step(before + start, after + start, grid->box.height, rows.end - rows.begin);
}

/* A floor that stays in the first-level cache needs no skewing. */
static void play_day_by_day(const strip_grid *shared, const kernel *loops, int32_t days) {
    const strip_grid grid = *shared;
    for (int32_t day = 0; day < days; day++) {
        for (int32_t index = grid.live.begin; index < grid.live.end; index++) {
            range rows = reach(grid.strips[index].seed, day + 1, loops->vector_rows);
            play_rows(&grid, loops->step, day, index, rows);
        }
    }
}

/* An edge that cuts through a vector gets a vector of its own, which overlaps the next. */
LB_INLINE void play_piece(const sweep *job, int32_t day, int32_t index, edge north, edge south) {
    const int32_t vector_rows = job->loops->vector_rows;
    range rows = reach(job->grid->strips[index].seed, day + 1, vector_rows);
    rows.begin = LB_MAX(rows.begin, north.row + day * north.drift);
    rows.end = LB_MIN(rows.end, south.row + day * south.drift);
    if (is_empty(rows)) return;

    /* A CPU prefetches past the end of a loop. Going away from a seam keeps it off the next share.
     */
    step_loop *step = south.drift == NORTH ? job->loops->step_north : job->loops->step;
    range whole = {
        .begin = (int32_t)lb_round_up(rows.begin, vector_rows),
        .end = (int32_t)lb_round_down(rows.end, vector_rows),
    };
    if (rows.begin < whole.begin)
        play_rows(job->grid, step, day, index, (range){rows.begin, rows.begin + vector_rows});
    play_rows(job->grid, step, day, index, whole);
    if (rows.end > whole.end)
        play_rows(job->grid, step, day, index, (range){rows.end - vector_rows, rows.end});
}

/* Near either end of a band, part of a diagonal is off the live strips. */
static void play_band(const sweep *job, edge north, edge south) {
    range live = job->grid->live;
    for (int32_t front = live.begin; front < live.end + job->days - 1; front++) {
        int32_t first_day = LB_MAX(0, front - live.end + 1);
        int32_t last_day = LB_MIN(job->days - 1, front - live.begin);
        for (int32_t day = first_day; day <= last_day; day++)
            play_piece(job, day, front - day, north, south);
    }
}

/* One side of the seam above a share. The outer shares have no outer seam. */
static edge seam_side(const sweep *job, int32_t share, int32_t side) {
    if (share == 0) return (edge){.row = job->rows.begin};
    if (share == job->shares) return (edge){.row = job->rows.end};

    /* The middle is at the start of a cache line, so that the two threads have none in common. */
    int32_t share_rows = (job->rows.end - job->rows.begin) / job->shares;
    int32_t middle =
        (int32_t)lb_round_down(job->rows.begin + share_rows * share, WIDEST_VECTOR_ROWS);
    return (edge){.row = middle + side * job->loops->vector_rows / 2, .drift = side};
}

static void play_share(const sweep *job, int32_t share) {
    const int32_t vector_rows = job->loops->vector_rows;
    edge north = seam_side(job, share, SOUTH);
    edge south = seam_side(job, share + 1, NORTH);
    int32_t height = south.row - north.row;
    int32_t bands = (height - 1) / BAND_ROWS + 1;

    /* The bands slide north as the days go by, so they start half of that distance south. */
    int32_t top = north.row + job->days / 2 * vector_rows;
    for (int32_t band = 1; band < bands; band++) {
        int32_t row = (int32_t)lb_round_down(top + height / bands * band, vector_rows);
        edge between = {.row = row, .drift = -vector_rows};
        play_band(job, north, between);
        north = between;
    }
    play_band(job, north, south);
}

/* What each thread runs. The caller comes first, and so keeps the last share from pass to pass. */
static void take_shares(void *argument) {
    sweep *job = argument;
    for (;;) {
        int32_t share = atomic_fetch_sub(&job->shares_left, 1) - 1;
        if (share < 0) return;
        play_share(job, share);
    }
}

static int32_t threads_worth_starting(int64_t vectors, int32_t height, uint32_t limit) {
    int64_t useful = LB_MIN(vectors / VECTORS_A_THREAD, height / FEWEST_SHARE_ROWS);
    if (useful < 2) return 1;
    uint32_t allowed = limit ? limit : lb_cpu_count();
    return (int32_t)LB_MIN(useful, LB_MIN(allowed, LB_MAX_THREADS));
}

void lb_strips_sweep(const strip_grid *grid, const kernel *loops, const pass *plan, team *pool,
                     uint32_t thread_limit) {
    if (plan->daily_work <= BAND_ROWS) {
        play_day_by_day(grid, loops, plan->days);
        return;
    }
    range rows = reach(plan->rows, plan->days, loops->vector_rows);
    sweep job = {.grid = grid, .loops = loops, .days = plan->days, .rows = rows};
    uint32_t limit = lb_team_pays(pool) ? thread_limit : 1;
    int64_t vectors = plan->daily_work * plan->days / loops->vector_rows;
    job.shares = threads_worth_starting(vectors, rows.end - rows.begin, limit);
    job.shares_left = job.shares;

    double start = lb_seconds_now();
    lb_team_run(pool, job.shares, take_shares, &job);
    for (int32_t share = 1; share < job.shares; share++)
        play_band(&job, seam_side(&job, share, NORTH), seam_side(&job, share, SOUTH));
    lb_team_note(pool, lb_seconds_now() - start, (double)vectors);
}
