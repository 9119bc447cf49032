#pragma once

#include "layoutbench.h"
#include "support/util.h"

typedef struct lb_place {
    size_t line, column;
} lb_place;

#define LB_NOWHERE ((lb_place){0, 0})

void lb_message_write(lb_message *message, lb_place place, const char *format, ...) LB_PRINTF(3, 4);

/* Writes the message and gives `status`, so that an error is one `return`. */
#define LB_FAIL(status, message, place, ...) (lb_message_write(message, place, __VA_ARGS__), status)
#define LB_REFUSE(message, place, ...) LB_FAIL(LB_BAD_INPUT, message, place, __VA_ARGS__)
