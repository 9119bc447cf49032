/* A fork-join thread pool. Its workers last for many jobs, because a job is too short to repay
 * starting a thread. Between jobs they spin (busy-wait), because waking a sleeping core would also
 * take a good part of a job's time. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "layoutbench.h"

typedef struct team {
    int32_t size;               /* workers, without the calling thread */
    _Atomic int64_t generation; /* raised for each job, to tell the workers of it */
    _Atomic int64_t permits;    /* a semaphore: how many more workers may join this job */
    _Atomic int64_t finished;   /* workers that took a permit and are done */
    void (*work)(void *job);    /* NULL tells the workers to exit */
    void *job;
    pthread_t workers[LB_MAX_THREADS];
} team;

/* Starts no thread: lb_team_run does, when it first needs one. */
static inline void lb_team_init(team *pool) {
    pool->size = 0;
    atomic_init(&pool->generation, 0);
    atomic_init(&pool->permits, 0);
    atomic_init(&pool->finished, 0);
}

/* Calls `work` on this thread, and on up to `threads - 1` workers at the same time, and returns
 * when all of those calls have. A worker that comes late or could not be started is left out, so
 * `work` must share out the job itself. */
void lb_team_run(team *pool, int32_t threads, void (*work)(void *job), void *job);

/* Ends the workers and waits for them. */
void lb_team_stop(team *pool);

/* Spins until a counter that another thread raises has reached `wanted`. Now and then it yields the
 * core, in case that thread is waiting for one. */
void lb_wait_for(const _Atomic int64_t *counter, int64_t wanted);
