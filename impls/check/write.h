/* An input as text: numbers joined by commas, or a path a line. */
#pragma once

#include <stdio.h>

#include "support/hex.h"

extern const char *const LB_STEP_NAMES[LB_DIRECTIONS];

void lb_write_path(FILE *file, lb_tile end);
void lb_write_input(FILE *file, const lb_input *input, const char *line_end);
