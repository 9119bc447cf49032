#include "day24/strips/team.h"

#include <sched.h>

enum { WORKER_STACK = 1 << 18, SPINS_BEFORE_YIELD = 2048 };

void lb_wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    for (unsigned spins = 1; *counter < wanted; spins++) {
        if (spins % SPINS_BEFORE_YIELD == 0) sched_yield();
    }
}

static bool take_permit(team *pool) {
    int64_t permits = pool->permits;
    while (permits > 0 && !atomic_compare_exchange_weak(&pool->permits, &permits, permits - 1)) {
    }
    return permits > 0;
}

static void *run_worker(void *argument) {
    team *pool = argument;
    for (int64_t seen = 0;;) {
        lb_wait_for(&pool->generation, seen + 1);
        seen = pool->generation;
        if (!take_permit(pool)) continue;
        if (!pool->work) return NULL;
        pool->work(pool->job);
        pool->finished++;
    }
}

static void start_workers(team *pool, int32_t wanted) {
    pthread_attr_t attributes;
    if (pool->size >= wanted || pthread_attr_init(&attributes) != 0) return;
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    while (pool->size < wanted &&
           pthread_create(&pool->workers[pool->size], &attributes, run_worker, pool) == 0)
        pool->size++;
    pthread_attr_destroy(&attributes);
}

/* The job is written before the permits, so a worker that gets one sees it whole. */
static void post_job(team *pool, int32_t permits, void (*work)(void *job), void *job) {
    pool->work = work;
    pool->job = job;
    pool->finished = 0;
    pool->permits = permits;
    pool->generation++;
}

void lb_team_run(team *pool, int32_t threads, void (*work)(void *job), void *job) {
    post_job(pool, threads - 1, work, job);
    start_workers(pool, threads - 1);
    work(job);
    /* Withdraw the unused permits, so as not to wait for a worker that has not even begun. */
    int64_t permits_taken = threads - 1 - atomic_exchange(&pool->permits, 0);
    lb_wait_for(&pool->finished, permits_taken);
}

void lb_team_stop(team *pool) {
    if (pool->size == 0) return;
    post_job(pool, pool->size, NULL, NULL);
    for (int32_t i = 0; i < pool->size; i++) pthread_join(pool->workers[i], NULL);
    pool->size = 0;
}
