/* Errors and notices, each with its line and column. */
#pragma once

#include "core/text/cursor.h"

/* Both give false, so that a refusal can be one `return`. Only the first refusal is kept. */
bool lb_refuse(lb_scanner *text, const char *place, const char *format, ...) LB_PRINTF(3, 4);
bool lb_refuse_character(lb_scanner *text, const char *expected);

void lb_give_notice(lb_scanner *text, const char *notice);
