/* The variable that hides CPU features, and its values. The library ignores any other value, so a
 * program should refuse it. */
#pragma once

#define LB_ISA_VARIABLE "LAYOUTBENCH_ISA"

enum { LB_ISA_COUNT = 4 };
extern const char *const LB_ISA_NAMES[LB_ISA_COUNT];
