/* The parts of lb_parse that a problem's own tools need. */
#pragma once

#include "core/problem.h"

/* A function that does something with a text. It is given a scanner at the start. */
typedef void lb_text_user(const lb_problem *problem, lb_scanner *text, lb_allocator *memory,
                          void *result);

/* Turns bytes into text for `use`, and gives the status that it leaves in the scanner. */
lb_status lb_with_text(const lb_problem *problem, const char *bytes, size_t length,
                       lb_allocator *memory, lb_message *message, lb_text_user *use, void *result);

/* lb_parse without the problem's fast reader. The result is an lb_input. */
lb_text_user lb_read_items;
