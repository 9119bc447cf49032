/* A fork-join thread pool that steps aside when threads lose.
 *
 * Its workers last for many jobs, because a job is too short to repay starting a thread. When other
 * programs want the same cores, one worker that has lost its core holds up all the rest. So the
 * team keeps an account of the time that it has saved, and while that is overdrawn the calling
 * thread works alone. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "layoutbench.h"

/* It outlasts a team. All zero is a new one. */
typedef struct team_account {
    double saved;         /* seconds, against one thread */
    bool overdrawn;       /* and not yet paid back */
    int32_t most_workers; /* so far */
} team_account;

/* Gives the sum of what its calls to lb_wait_for gave. */
typedef double team_work(void *job);

typedef struct team {
    team_account *account;
    int32_t size;                       /* workers, without the calling thread */
    _Atomic int64_t generation;         /* raised for each job, to tell the workers of it */
    _Atomic int64_t permits;            /* a semaphore: how many more workers may join this job */
    _Atomic int64_t finished;           /* workers that took a permit and are done */
    _Atomic int64_t useful_nanoseconds; /* of theirs, in this job */
    team_work *work;                    /* NULL tells the workers to exit */
    void *job;
    pthread_t workers[LB_MAX_THREADS];
} team;

/* Starts no thread: lb_team_run does, when it first needs one. */
static inline void lb_team_init(team *pool, team_account *account) {
    pool->account = account;
    pool->size = 0;
    atomic_init(&pool->generation, 0);
    atomic_init(&pool->permits, 0);
    atomic_init(&pool->finished, 0);
    atomic_init(&pool->useful_nanoseconds, 0);
}

/* Calls `work` on this thread, and on up to `threads - 1` workers at the same time, and returns
 * when all of those calls have. A worker that comes late or could not be started is left out, so
 * `work` must share out the job itself. */
void lb_team_run(team *pool, int32_t threads, team_work *work, void *job);

/* Ends the workers and waits for them. */
void lb_team_stop(team *pool);

/* Waits until a counter that another thread raises has reached `wanted`, and gives the CPU seconds
 * that this took. */
double lb_wait_for(const _Atomic int64_t *counter, int64_t wanted);
