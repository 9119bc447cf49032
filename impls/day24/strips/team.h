/* Threads that help with one job after another. Between jobs they spin: a job takes about a
 * millisecond, and waking a sleeping core can take a good part of that. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "layoutbench.h"

typedef struct team {
    int32_t size; /* helpers, without the calling thread */
    _Atomic int64_t round;
    _Atomic int64_t seats;    /* left for helpers in this round */
    _Atomic int64_t finished; /* helpers that took a seat and are done */
    void (*work)(void *job);  /* NULL dismisses the helpers */
    void *job;
    pthread_t helpers[LB_MAX_THREADS];
} team;

static inline void lb_team_init(team *crew) {
    crew->size = 0;
    atomic_init(&crew->round, 0);
    atomic_init(&crew->seats, 0);
    atomic_init(&crew->finished, 0);
}

/* Calls `work` on this thread, and on up to `threads - 1` helpers at the same time. Whoever comes
 * late or could not be started is left out, so `work` must share out the job itself. */
void lb_team_run(team *crew, int32_t threads, void (*work)(void *job), void *job);

void lb_team_dismiss(team *crew);

/* Spins until a counter that another thread raises has reached `wanted`. */
void lb_wait_for(const _Atomic int64_t *counter, int64_t wanted);
