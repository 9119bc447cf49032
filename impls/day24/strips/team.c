#include "day24/strips/team.h"

#include "support/clock.h"
#include "support/util.h"

enum { WORKER_STACK = 1 << 18, JOBS_BETWEEN_MEASUREMENTS = 64 };

/* Most waits are shorter than waking a thread takes, so they spin (busy-wait). A longer one means
 * that the other thread has no core, and sleeping may give it this one. */
static const double LONGEST_SPIN = 200e-6;
static const struct timespec NAP = {.tv_nsec = 20000};

/* Working alone pays this share of its time into the account, so that is all that trying threads
 * again can cost. The account has a ceiling, so that old gains do not hide new losses for long. */
static const double SHARE_FOR_TRIALS = 0.05, MOST_SAVED = 0.02;

void lb_wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    if (*counter >= wanted) return;
    for (double start = lb_seconds_now(); *counter < wanted;) {
        if (lb_seconds_now() - start > LONGEST_SPIN) nanosleep(&NAP, NULL);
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
    pool->account->most_workers = LB_MAX(pool->account->most_workers, pool->size);
}

/* The job is written before the permits, so a worker that gets one sees it whole. */
static void post_job(team *pool, int32_t permits, void (*work)(void *job), void *job) {
    pool->work = work;
    pool->job = job;
    pool->finished = 0;
    pool->permits = permits;
    pool->generation++;
}

static void run_together(team *pool, int32_t threads, void (*work)(void *job), void *job) {
    post_job(pool, threads - 1, work, job);
    start_workers(pool, threads - 1);
    work(job);
    /* Withdraw the unused permits, so as not to wait for a worker that has not even begun. */
    int64_t permits_taken = threads - 1 - atomic_exchange(&pool->permits, 0);
    lb_wait_for(&pool->finished, permits_taken);
}

void lb_team_run(team *pool, int32_t threads, double units, void (*work)(void *job), void *job) {
    team_account *account = pool->account;
    if (account->saved >= 0 && account->jobs_allowed > 0) {
        double start = lb_seconds_now();
        run_together(pool, threads, work, job);
        double gain = units * account->pace_alone - (lb_seconds_now() - start);
        account->saved = LB_MIN(account->saved + gain, MOST_SAVED);
        account->jobs_allowed--;
        if (account->saved < 0) lb_team_stop(pool);
        return;
    }
    /* CPU time, because a pause here would make threads look good for many jobs. */
    double start = lb_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    work(job);
    double seconds = lb_seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    account->pace_alone = seconds / units;
    account->saved += SHARE_FOR_TRIALS * seconds;
    account->jobs_allowed = JOBS_BETWEEN_MEASUREMENTS;
}

void lb_team_stop(team *pool) {
    if (pool->size == 0) return;
    post_job(pool, pool->size, NULL, NULL);
    for (int32_t i = 0; i < pool->size; i++) pthread_join(pool->workers[i], NULL);
    pool->size = 0;
}
