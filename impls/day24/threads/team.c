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

/* In seconds. The first pays for starting the workers, and for moving the data to their caches. The
 * second keeps old gains from hiding new losses for long. */
static const double LEAST_LEAD = -0.0007, MOST_LEAD = 0.02;

static void wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    for (double start = *counter < wanted ? lb_seconds_now() : 0; *counter < wanted;) {
        if (lb_seconds_now() - start > LONGEST_SPIN) nanosleep(&NAP, NULL);
    }
}

static void take_permit(team *pool) {
    int64_t permits = 0;
    do {
        wait_for(&pool->permits, 1);
        permits = pool->permits;
    } while (permits < 1 || !atomic_compare_exchange_weak(&pool->permits, &permits, permits - 1));
}

static void *run_worker(void *argument) {
    team *pool = argument;
    for (take_permit(pool); pool->work; take_permit(pool)) {
        pool->work(pool->job);
        pool->finished++;
    }
    return NULL;
}

/* Linux may queue a new thread behind its parent, and leave another core idle for milliseconds. */
static void move_to_another_core(pthread_t worker) {
#ifdef __linux__
    cpu_set_t usable, others;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0) return;
    others = usable;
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
    while (pool->size < wanted &&
           pthread_create(&pool->workers[pool->size], &attributes, run_worker, pool) == 0)
        move_to_another_core(pool->workers[pool->size++]);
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
    int64_t permits_taken = threads - 1 - atomic_exchange(&pool->permits, 0);
    wait_for(&pool->finished, permits_taken);
}

bool lb_team_pays(const team *pool) {
    return pool->record->pace > 0 && pool->record->lead > LEAST_LEAD;
}

void lb_team_note(team *pool, double seconds, double size) {
    team_record *record = pool->record;
    if (pool->size == 0) record->pace = seconds / size;
    record->lead = LB_MIN(record->lead + ALLOWANCE * record->pace * size - seconds, MOST_LEAD);
    record->most_workers = LB_MAX(record->most_workers, pool->size);
}

void lb_team_stop(team *pool) {
    post_job(pool, pool->size, NULL, NULL);
    for (; pool->size > 0; pool->size--) pthread_join(pool->workers[pool->size - 1], NULL);
}
