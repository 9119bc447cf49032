/* Chooses among the built-in back ends, and plays none. lb_backend_choose is in layoutbench.h. */
#pragma once

#include "layoutbench.h"

/* Of the back ends that run here and have all of `traits`, the most preferred. */
const lb_backend *lb_backend_preferred(lb_puzzle puzzle, uint32_t traits);

/* The most preferred back end whose layout is none of those `tried`, or NULL. `count` is not 0. */
const lb_backend *lb_backend_untried(const lb_backend *const *tried, size_t count);
