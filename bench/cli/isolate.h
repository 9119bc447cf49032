/* lb_check in a process of its own, where a crash, an exit or a hang becomes a verdict. */
#pragma once

#include "core/check/check.h"

lb_checker check_isolated;

/* This one drops whatever the back end or a sanitizer prints, because a shrink tries many times. */
lb_checker check_isolated_quietly;
