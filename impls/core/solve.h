/* A whole solve, within a memory budget. solve.c asks auto.c which back end to take, and has play.c
 * play the job with it. */
#pragma once

#include "core/play.h"

/* lb_play within the budget of `heap`, from which `memory` takes its blocks. A NULL back end is
 * `auto`. Afterwards `backend` is the one that finished, or else the one that came furthest. */
lb_status lb_run(lb_job *job, lb_heap *heap);
