/* lb_check in a process of its own, where a crash, an exit or a hang becomes a verdict. */
#pragma once

#include "core/check/check.h"

/* The second drops whatever the back end or a sanitizer prints, for the many tries of a shrink. */
lb_checker check_isolated, check_isolated_quietly;
