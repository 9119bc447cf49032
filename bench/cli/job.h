/* One whole solve for `day15` or `day24`: parse, choose, play, release. */
#pragma once

#include "cli.h"

typedef struct job {
    const arguments *given;
    lb_puzzle puzzle;
    source source;
    lb_options options;
    uint64_t budget;
    size_t answer_count;
    uint64_t answers_at[2];
    bool show_progress, show_notice;
} job;

static inline const char *unit_of(const job *work) {
    return work->puzzle == LB_DAY15 ? "turn" : "day";
}

typedef struct outcome {
    const lb_backend *backend; /* NULL if the input was refused */
    lb_answer answers[2];
    uint64_t digest; /* of the sequence, history or floor, to compare back ends by */
    double seconds;
    uint64_t peak_bytes;
    uint32_t threads;
} outcome;

/* A NULL back end is `auto`. The sequence, history or floor goes to `stream`, unless it is NULL. */
exit_code run_job(job *work, const lb_backend *backend, FILE *stream, outcome *result);
