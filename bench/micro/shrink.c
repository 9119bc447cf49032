/* The shrinker as a co-process: the parent tries each candidate, and says how it went. */
#include "core/check/shrink.h"
#include "micro.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct dialogue {
    const char *path;
    exit_code code;
} dialogue;

static lb_reply ask_parent(void *context, const char *text, uint64_t last) {
    dialogue *self = context;
    FILE *file = fopen(self->path, "w");
    bool written = file && fputs(text, file) >= 0;
    if ((file && fclose(file) != 0) || !written) {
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
    if (strspn(file->text, "abcdefghijklmnopqrstuvwxyz0123456789,\n") != file->length)
        return FAIL(EXIT_USAGE, "%s: shrink takes only clean text, as `layoutbench gen` writes it",
                    file->name);
    dialogue self = {file->name, EXIT_OK};
    lb_shrink_text(job->problem, file->text, job->options.last, job->fixed_size, ask_parent, &self);
    return (int)self.code;
}
