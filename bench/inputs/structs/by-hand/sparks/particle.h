#pragma once

#include <stddef.h>
#include <stdint.h>

/* This holds the declarations that --struct prints. */
#include "advice.h"

void move(struct particle_arrays sparks, size_t count);
void cool(struct particle_arrays sparks, size_t count);
