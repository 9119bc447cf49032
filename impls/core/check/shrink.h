/* Cuts a failing input down, whatever it is that fails on it. */
#pragma once

#include "core/problem.h"

typedef enum lb_reply { LB_PASSES, LB_FAILS, LB_ENOUGH } lb_reply;

/* Tries a candidate. Its text, which ends with a newline, lasts only for the call. */
typedef lb_reply lb_judge(void *context, const char *text, uint64_t last);

/* Offers ever smaller candidates, none twice, until there is none or the judge says LB_ENOUGH. The
 * last that failed is the smallest. `text` is valid and clean, with its items parted by commas or
 * line breaks. With `fixed_size`, `last` never changes. */
void lb_shrink_text(const lb_problem *problem, const char *text, uint64_t last, bool fixed_size,
                    lb_judge *judge, void *context);
