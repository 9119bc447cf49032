/* The shrinker as a co-process: the parent tries each candidate, and says how it went. */
#include "check/shrink.h"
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
    bool is_game = job->puzzle == LB_DAY15;
    if (strspn(file->text, is_game ? "0123456789,\n" : "nsew\n") != file->length)
        return FAIL(EXIT_USAGE, "%s: shrink takes only %s", file->name,
                    is_game ? "numbers joined by commas" : "a path a line, in small letters");
    dialogue self = {file->name, EXIT_OK};
    lb_shrink_text(job->puzzle, file->text, job->options.last, job->fixed_size, ask_parent, &self);
    return (int)self.code;
}
