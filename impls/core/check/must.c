#include "core/check/must.h"

#include <stdlib.h>

void lb_abort_without_memory(void) {
    fputs("layoutbench: out of memory while checking\n", stderr);
    abort();
}

void *lb_must_have(void *block) {
    if (!block) lb_abort_without_memory();
    return block;
}

void lb_must_close(FILE *stream, char *const *text) {
    if (fclose(stream) != 0 || !*text) lb_abort_without_memory();
}
