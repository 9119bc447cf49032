/* Says that a job ran out of memory, and what would help. */
#pragma once

#include "job.h"

typedef struct shortage {
    const lb_backend *backend;
    enum { AT_START, IN_PLAY, IN_LISTING } when;
    uint64_t at;     /* the last turn or day completed */
    uint64_t needed; /* bytes */
    enum { NONE_TRIED, SOME_TRIED, ALL_TRIED } others;
} shortage;

exit_code refuse_memory(const job *work, const lb_input *input, const shortage *lack);
