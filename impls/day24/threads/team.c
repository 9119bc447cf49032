#include "day24/threads/team.h"

#include "support/clock.h"
#include "support/util.h"

enum { WORKER_STACK = 1 << 18 };

/* Most waits are shorter than waking a thread takes, so they spin (busy-wait). A longer one means
 * that the other thread has no core, and sleeping may give it this one. */
static const double LONGEST_SPIN = 200e-6;
static const struct timespec NAP = {.tv_nsec = 20000};

/* The account, in seconds. The overdraft pays for starting the workers, and the ceiling keeps old
 * gains from hiding new losses for long. */
static const double OVERDRAFT = 0.0005, MOST_SAVED = 0.02;

/* Working alone pays this share of its time in, so that is all that trying threads again can cost.
 */
static const double SHARE_FOR_TRIALS = 0.05;

/* One thread would need about this share of the team's useful time: its cache has all the data. */
static const double SHARE_IF_ALONE = 0.85;

static double cpu_seconds(void) {
    return lb_seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double lb_wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    if (*counter >= wanted) return 0;
    double cpu_start = cpu_seconds();
    for (double start = lb_seconds_now(); *counter < wanted;) {
        if (lb_seconds_now() - start > LONGEST_SPIN) nanosleep(&NAP, NULL);
    }
    return cpu_seconds() - cpu_start;
}

/* Does this thread's part of a job, and gives the CPU seconds in which it was not waiting. */
static double take_part(team_work *work, void *job) {
    double start = cpu_seconds(), waited = work(job);
    return cpu_seconds() - start - waited;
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
        pool->useful_nanoseconds += (int64_t)(1e9 * take_part(pool->work, pool->job));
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
    pool->account->most_workers = LB_MAX(pool->account->most_workers, pool->size);
}

/* The job is written before the permits, so a worker that gets one sees it whole. */
static void post_job(team *pool, int32_t permits, team_work *work, void *job) {
    pool->work = work;
    pool->job = job;
    pool->finished = 0;
    pool->useful_nanoseconds = 0;
    pool->permits = permits;
    pool->generation++;
}

/* Gives the useful seconds of all threads. */
static double run_together(team *pool, int32_t threads, team_work *work, void *job) {
    post_job(pool, threads - 1, work, job);
    start_workers(pool, threads - 1);
    double useful = take_part(work, job);
    /* Withdraw the unused permits, so as not to wait for a worker that has not even begun. */
    int64_t permits_taken = threads - 1 - atomic_exchange(&pool->permits, 0);
    lb_wait_for(&pool->finished, permits_taken);
    return useful + (double)pool->useful_nanoseconds / 1e9;
}

void lb_team_run(team *pool, int32_t threads, team_work *work, void *job) {
    team_account *account = pool->account;
    if (account->overdrawn) {
        account->saved += SHARE_FOR_TRIALS * take_part(work, job);
        account->overdrawn = account->saved < 0;
        return;
    }
    double start = lb_seconds_now();
    double if_alone = SHARE_IF_ALONE * run_together(pool, threads, work, job);
    account->saved = LB_MIN(account->saved + if_alone - (lb_seconds_now() - start), MOST_SAVED);
    account->overdrawn = account->saved < -OVERDRAFT;
    if (account->overdrawn) lb_team_stop(pool);
}

void lb_team_stop(team *pool) {
    if (pool->size == 0) return;
    post_job(pool, pool->size, NULL, NULL);
    for (int32_t i = 0; i < pool->size; i++) pthread_join(pool->workers[i], NULL);
    pool->size = 0;
}
