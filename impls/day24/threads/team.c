#include "day24/threads/team.h"

#include <sched.h>

#include "support/clock.h"
#include "support/util.h"

enum { WORKER_STACK = 1 << 18 };

/* Most waits are shorter than waking a thread takes, so they spin (busy-wait). A longer one means
 * that the other thread has no core, and sleeping may give it this one. */
static const double LONGEST_SPIN = 200e-6;
static const struct timespec NAP = {.tv_nsec = 20000};

/* One thread's pace is taken to be this much slower than it is. So a team that is behind catches up
 * by working alone, and then tries its workers again. */
static const double ALLOWANCE = 1.02;

/* The team may fall this many seconds behind one thread. That pays for starting the workers, and
 * for moving the data to their caches. */
static const double LEAST_LEAD = -0.0007;

/* A lead of more seconds is not counted, so that old gains can't hide new losses for long. */
static const double MOST_LEAD = 0.02;

static void wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    if (*counter >= wanted) return;
    double start = lb_seconds_now();
    while (*counter < wanted) {
        if (lb_seconds_now() - start > LONGEST_SPIN) nanosleep(&NAP, NULL);
    }
}

static void take_permit(team *pool) {
    for (;;) {
        wait_for(&pool->permits, 1);
        /* Another worker may take the permit first, and then this one waits again. */
        int64_t permits = pool->permits;
        if (permits < 1) continue;
        if (atomic_compare_exchange_weak(&pool->permits, &permits, permits - 1)) return;
    }
}

static void *run_worker(void *argument) {
    team *pool = argument;
    for (;;) {
        take_permit(pool);
        if (!pool->work) return NULL;
        pool->work(pool->job);
        pool->finished++;
    }
}

/* Linux may queue a new thread behind its parent, and leave another core idle for milliseconds. */
static void move_to_another_core(pthread_t worker) {
#ifdef __linux__
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0) return;
    cpu_set_t others = usable;
    CPU_CLR(sched_getcpu(), &others);
    pthread_setaffinity_np(worker, sizeof others, &others);
    pthread_setaffinity_np(worker, sizeof usable, &usable);
#endif
    (void)worker;
}

static void start_workers(team *pool, int32_t wanted) {
    pthread_attr_t attributes;
    if (pool->size >= wanted || pthread_attr_init(&attributes) != 0) return;
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    while (pool->size < wanted) {
        pthread_t *worker = &pool->workers[pool->size];
        if (pthread_create(worker, &attributes, run_worker, pool) != 0) break;
        pool->size++;
        move_to_another_core(*worker);
    }
    pthread_attr_destroy(&attributes);
}

/* The job is written before the permits, so a worker that gets one sees it whole. */
static void post_job(team *pool, int32_t permits, team_work *work, void *job) {
    pool->work = work;
    pool->job = job;
    pool->finished = 0;
    pool->permits = permits;
}

void lb_team_run(team *pool, int32_t threads, team_work *work, void *job) {
    if (threads == 1) lb_team_stop(pool);
    start_workers(pool, threads - 1);
    post_job(pool, threads - 1, work, job);
    work(job);
    /* Withdraw the unused permits, so as not to wait for a worker that has not even begun. */
    int64_t unused = atomic_exchange(&pool->permits, 0);
    wait_for(&pool->finished, threads - 1 - unused);
}

bool lb_team_pays(const team *pool) {
    return pool->record->pace > 0 && pool->record->lead > LEAST_LEAD;
}

void lb_team_note(team *pool, double seconds, double size) {
    team_record *record = pool->record;
    if (pool->size == 0) record->pace = seconds / size;
    double seconds_alone = ALLOWANCE * record->pace * size;
    record->lead = LB_MIN(record->lead + seconds_alone - seconds, MOST_LEAD);
    record->most_workers = LB_MAX(record->most_workers, pool->size);
}

void lb_team_stop(team *pool) {
    post_job(pool, pool->size, NULL, NULL);
    for (; pool->size > 0; pool->size--) pthread_join(pool->workers[pool->size - 1], NULL);
}
