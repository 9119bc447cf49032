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
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "day24/shared/strips.h"

enum {
    BAND_ROWS = 256,         /* a wave of this height fits in a second-level cache */
    THREAD_EFFORT = 1 << 17, /* rows of strips, over all days, that repay starting a thread */
    THREAD_STACK = 1 << 18,
    SPINS_BEFORE_YIELD = 4096,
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

static void wait_for(const sweep *job, int32_t band, int32_t front) {
    const progress *ahead = &job->of_band[band % job->threads];
    int64_t wanted = (int64_t)band * job->fronts + front + 1;
    int spins = 0;
    while (atomic_load_explicit(&ahead->fronts, memory_order_acquire) < wanted) {
        if (++spins % SPINS_BEFORE_YIELD == 0) sched_yield();
    }
}

static void *take_bands(void *argument) {
    sweep *job = argument;
    for (int32_t band = job->next_band++; band < job->bands; band = job->next_band++) {
        for (int32_t front = 0; front < job->fronts; front++) {
            if (band > 0) wait_for(job, band - 1, front);
            play_front(job, band, front);
            atomic_store_explicit(&job->of_band[band % job->threads].fronts,
                                  (int64_t)band * job->fronts + front + 1, memory_order_release);
        }
    }
    return NULL;
}

/* If a thread can't be started, the others take its bands. */
static uint32_t play_on_threads(sweep *job) {
    progress of_band[LB_MAX_THREADS];
    for (int32_t i = 0; i < job->threads; i++) atomic_init(&of_band[i].fronts, 0);
    job->of_band = of_band;

    pthread_t helpers[LB_MAX_THREADS];
    int32_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, THREAD_STACK);
        while (started < job->threads - 1 &&
               pthread_create(&helpers[started], &attributes, take_bands, job) == 0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    take_bands(job);
    for (int32_t i = 0; i < started; i++) pthread_join(helpers[i], NULL);
    job->of_band = NULL;
    return (uint32_t)started + 1;
}

static int32_t threads_worth_starting(const strip_floor *floor, int32_t days, int32_t bands) {
    int64_t useful = LB_MIN(floor->effort * days / THREAD_EFFORT, LB_MIN(bands, LB_MAX_THREADS));
    if (useful < 2) return 1;
    uint32_t allowed = floor->thread_limit ? floor->thread_limit : lb_cpu_count();
    return (int32_t)LB_MIN(useful, allowed);
}

uint32_t lb_strips_sweep(const strip_floor *floor, range rows, int32_t days) {
    int32_t vector_rows = floor->kernel->vector_rows;
    range all = reach(rows, days, vector_rows);
    int32_t height = all.end - all.begin;

    sweep job = {.floor = floor, .days = days, .band_rows = BAND_ROWS};
    job.fronts = floor->live.end - floor->live.begin + days - 1;
    job.bands = (height + BAND_ROWS - 1) / BAND_ROWS;
    /* The bands slide north as the days go by, so they start half of that distance south. */
    job.top = all.begin + days / 2 * vector_rows;
    job.threads = threads_worth_starting(floor, days, job.bands);
    if (job.threads > 1) return play_on_threads(&job);

    for (int32_t band = 0; band < job.bands; band++) {
        for (int32_t front = 0; front < job.fronts; front++) play_front(&job, band, front);
    }
    return 1;
}
