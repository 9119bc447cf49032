/* The one loop that plays a job with one back end. Its hooks serve callers that need more than the
 * answers. */
#pragma once

#include "layoutbench.h"

/* To give the hooks data, make this the first member of a struct. */
typedef struct lb_job lb_job;
struct lb_job {
    const lb_backend *backend;
    const lb_input *input;
    const lb_options *options;
    lb_allocator *memory;
    lb_answer *answers;
    size_t answer_count;

    /* These may be left zero. */
    uint64_t piece;   /* the most steps to play at once; a hook may change it */
    uint32_t *spoken; /* receives the values of the latest piece, if the problem speaks */

    /* Sees the new state, with `steps` 0, and then the state after each piece that is not empty. */
    lb_status (*on_progress)(lb_job *self, const void *state, uint64_t steps);
    /* Sees the state after the last answer. From either hook, any status but LB_OK ends the job. */
    lb_status (*on_end)(lb_job *self, const void *state);

    /* How far it came. */
    enum { LB_STARTING, LB_PLAYING, LB_ENDING } stage;
    uint64_t at;     /* the last step completed */
    uint64_t needed; /* bytes, if lb_run gives LB_NO_MEMORY */
    bool fell_back;  /* and then, whether the other layouts were tried */
};

/* Plays the job with its back end. It trusts its arguments. */
lb_status lb_play(lb_job *job);
