/* A fork-join thread pool. Its workers last for many jobs, because a job is too short to repay
 * starting a thread.
 *
 * When other programs want the same cores, one worker that has lost its core holds up all the rest.
 * So the workers are used only while the team is not behind where one thread would be by now. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "layoutbench.h"

typedef void team_work(void *job);

/* What outlasts the workers. It starts as all zero. */
typedef struct team_record {
    double pace; /* of one thread: the seconds for a job of size 1 */
    double lead; /* over one thread, in seconds */
    int32_t most_workers;
} team_record;

/* It starts as all zero but for its record. */
typedef struct team {
    team_record *record;
    int32_t size;             /* workers, without the calling thread */
    _Atomic int64_t permits;  /* a semaphore: how many more workers may join this job */
    _Atomic int64_t finished; /* workers that took a permit and are done */
    team_work *work;          /* NULL tells the workers to exit */
    void *job;
    pthread_t workers[LB_MAX_THREADS];
} team;

/* Calls `work` on this thread, and on up to `threads - 1` workers at the same time, and returns
 * when all of those calls have. A worker that comes late or could not be started is left out, so
 * `work` must share out the job itself. */
void lb_team_run(team *pool, int32_t threads, team_work *work, void *job);

/* Notes how long the last job took. A job of twice the `size` is twice the work. */
void lb_team_note(team *pool, double seconds, double size);

/* Whether those notes say that the next job should have more than one thread. */
bool lb_team_pays(const team *pool);

/* Ends the workers and waits for them. */
void lb_team_stop(team *pool);
