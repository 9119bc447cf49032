/* For an oracle or a check, which can't go on if memory runs out, and so aborts. */
#pragma once

#include <stdio.h>

__attribute__((noreturn)) void lb_abort_without_memory(void);

/* Gives the block back, unless it is NULL. */
void *lb_must_have(void *block);

/* Closes a stream from open_memstream, which then leaves its text in `*text`. */
void lb_must_close(FILE *stream, char *const *text);
