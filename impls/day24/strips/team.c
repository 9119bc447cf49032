#include "day24/strips/team.h"

#include <sched.h>

enum { HELPER_STACK = 1 << 18, SPINS_BEFORE_YIELD = 2048 };

void lb_wait_for(const _Atomic int64_t *counter, int64_t wanted) {
    for (unsigned spins = 1; *counter < wanted; spins++) {
        if (spins % SPINS_BEFORE_YIELD == 0) sched_yield();
    }
}

static bool take_seat(team *crew) {
    int64_t seats = crew->seats;
    while (seats > 0 && !atomic_compare_exchange_weak(&crew->seats, &seats, seats - 1)) {
    }
    return seats > 0;
}

static void *help(void *argument) {
    team *crew = argument;
    for (int64_t round = 0;;) {
        lb_wait_for(&crew->round, round + 1);
        round = crew->round;
        if (!take_seat(crew)) continue;
        if (!crew->work) return NULL;
        crew->work(crew->job);
        crew->finished++;
    }
}

static void start_helpers(team *crew, int32_t wanted) {
    pthread_attr_t attributes;
    if (crew->size >= wanted || pthread_attr_init(&attributes) != 0) return;
    pthread_attr_setstacksize(&attributes, HELPER_STACK);
    while (crew->size < wanted &&
           pthread_create(&crew->helpers[crew->size], &attributes, help, crew) == 0)
        crew->size++;
    pthread_attr_destroy(&attributes);
}

static void open_round(team *crew, int32_t seats, void (*work)(void *job), void *job) {
    crew->work = work;
    crew->job = job;
    crew->finished = 0;
    crew->seats = seats;
    crew->round++;
}

void lb_team_run(team *crew, int32_t threads, void (*work)(void *job), void *job) {
    open_round(crew, threads - 1, work, job);
    start_helpers(crew, threads - 1);
    work(job);
    int64_t seats_taken = threads - 1 - atomic_exchange(&crew->seats, 0);
    lb_wait_for(&crew->finished, seats_taken);
}

void lb_team_dismiss(team *crew) {
    if (crew->size == 0) return;
    open_round(crew, crew->size, NULL, NULL);
    for (int32_t i = 0; i < crew->size; i++) pthread_join(crew->helpers[i], NULL);
    crew->size = 0;
}
