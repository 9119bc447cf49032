/* The shrinker as a co-process: the parent tries each candidate, and says how it went. */
#include "core/check/shrink.h"
#include "micro.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const char CLEAN_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789,\n";

typedef struct dialogue {
    const char *path;
    exit_code code;
} dialogue;

static bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    bool written = fputs(text, file) >= 0;
    bool closed = fclose(file) == 0;
    return written && closed;
}

static lb_reply ask_parent(void *context, const char *text, uint64_t last) {
    dialogue *self = context;
    if (!write_file(self->path, text)) {
        self->code = FAIL(EXIT_FAILED, "%s: cannot write: %s", self->path, strerror(errno));
        return LB_ENOUGH;
    }
    printf("%" PRIu64 "\n", last);
    fflush(stdout);

    char reply[32];
    if (!fgets(reply, sizeof reply, stdin)) return LB_ENOUGH;
    reply[strcspn(reply, "\r\n")] = '\0';
    if (strcmp(reply, "fails") == 0) return LB_FAILS;
    if (strcmp(reply, "passes") == 0) return LB_PASSES;
    self->code = FAIL(EXIT_USAGE, "the reply must be fails or passes, not '%s'", reply);
    return LB_ENOUGH;
}

int shrink_file(const micro_job *job) {
    const source *file = &job->source;
    if (strspn(file->text, CLEAN_CHARACTERS) != file->length)
        return FAIL(EXIT_USAGE, "%s: shrink takes only clean text, as `layoutbench gen` writes it",
                    file->name);
    dialogue self = {.path = file->name, .code = EXIT_OK};
    lb_shrink_text(job->problem, file->text, job->options.last, job->fixed_size, ask_parent, &self);
    return (int)self.code;
}
