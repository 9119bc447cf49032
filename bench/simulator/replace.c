#include "replace.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Empty when the output is a device or a pipe, which is written directly. */
static char temporary[PATH_MAX + 32];

static void remove_and_stop(int number) {
    unlink(temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static FILE *open_beside(const char *target, mode_t mode) {
    const char *slash = strrchr(target, '/');
    snprintf(temporary, sizeof temporary, "%.*s.layoutbench-XXXXXX",
             slash ? (int)(slash - target) + 1 : 0, target);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return NULL;

    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LB_COUNT(signals); i++) {
        if (signal(signals[i], remove_and_stop) == SIG_IGN) signal(signals[i], SIG_IGN);
    }
    fchmod(descriptor, mode);
    return fdopen(descriptor, "w");
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

exit_code replacement_open(const char *name, replacement *output) {
    *output = (replacement){.name = name, .file = stdout};
    if (strcmp(name, "-") == 0) return EXIT_OK;

    struct stat old;
    bool exists = stat(name, &old) == 0;
    /* Replace what a link points to, and not the link. */
    if (!realpath(name, output->target)) snprintf(output->target, PATH_MAX, "%s", name);
    if (exists && !S_ISREG(old.st_mode)) {
        output->file = fopen(name, "w");
    } else if (exists && access(name, W_OK) != 0) {
        output->file = NULL;
    } else {
        output->file = open_beside(output->target, exists ? old.st_mode & 0777 : default_mode());
    }
    if (output->file) return EXIT_OK;
    bool wrong_path = errno == ENOENT || errno == EISDIR || errno == ENOTDIR;
    return FAIL(wrong_path ? EXIT_USAGE : EXIT_FAILED, "%s: cannot write: %s", name,
                strerror(errno));
}

exit_code replacement_close(replacement *output, exit_code so_far) {
    if (output->file == stdout) return so_far;

    bool written = fflush(output->file) == 0 && !ferror(output->file) &&
                   (!temporary[0] || fsync(fileno(output->file)) == 0);
    int cause = errno;
    if (fclose(output->file) != 0 && written) written = false, cause = errno;
    if (written && so_far == EXIT_OK && temporary[0] && rename(temporary, output->target) != 0)
        written = false, cause = errno;

    if (temporary[0] && !(written && so_far == EXIT_OK)) unlink(temporary);
    if (written) return so_far;
    return FAIL(EXIT_FAILED, "%s: cannot write: %s", output->name, strerror(cause));
}
