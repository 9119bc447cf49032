/* The generated list of built-in back ends. */
#pragma once

#include "layoutbench.h"

extern const lb_backend *const lb_built_in[]; /* ends with NULL */
extern const size_t lb_built_in_count;

/* Checks what lb_backend_add checks, except that the name is free. */
lb_status lb_backend_validate(const lb_backend *backend, lb_message *message);
