/* Writes a file so that it replaces an older one only when it is whole. */
#pragma once

#include <limits.h>

#include "cli.h"

typedef struct replacement {
    const char *name; /* as the user gave it; "-" is standard output */
    FILE *file;
    char target[PATH_MAX];
} replacement;

/* Only one may be open at a time. */
exit_code replacement_open(const char *name, replacement *output);

/* Puts the file in place if `so_far` is EXIT_OK and every write succeeded, else removes it. */
exit_code replacement_close(replacement *output, exit_code so_far);
