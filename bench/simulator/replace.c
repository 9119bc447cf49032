#include "replace.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Empty when the output is a device or a pipe, which is written directly. */
static char temporary[PATH_MAX + 32];

/* The bits of a file's mode. The umask takes some away from those of a new file. */
enum { PERMISSION_BITS = 0777, NEW_FILE_PERMISSIONS = 0666 };

static void remove_and_stop(int number) {
    unlink(temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_on_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LB_COUNT(signals); i++) {
        void (*before)(int) = signal(signals[i], remove_and_stop);
        /* A signal that was ignored, as under nohup, must stay ignored. */
        if (before == SIG_IGN) signal(signals[i], SIG_IGN);
    }
}

static FILE *open_beside(const char *target, mode_t mode) {
    const char *slash = strrchr(target, '/');
    int folder_length = slash ? (int)(slash - target) + 1 : 0;
    snprintf(temporary, sizeof temporary, "%.*s.layoutbench-XXXXXX", folder_length, target);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return NULL;

    remove_on_signals();
    fchmod(descriptor, mode);
    return fdopen(descriptor, "w");
}

static mode_t default_mode(void) {
    /* The only way to read the mask is to set it. */
    mode_t mask = umask(0);
    umask(mask);
    return NEW_FILE_PERMISSIONS & ~mask;
}

exit_code replacement_open(const char *name, replacement *output) {
    *output = (replacement){.name = name, .file = stdout};
    if (strcmp(name, "-") == 0) return EXIT_OK;

    struct stat old;
    bool exists = stat(name, &old) == 0;
    /* Replace what a link points to, and not the link. */
    if (!realpath(name, output->target)) snprintf(output->target, PATH_MAX, "%s", name);
    if (!exists) {
        output->file = open_beside(output->target, default_mode());
    } else if (!S_ISREG(old.st_mode)) {
        output->file = fopen(name, "w");
    } else if (access(name, W_OK) == 0) {
        output->file = open_beside(output->target, old.st_mode & PERMISSION_BITS);
    } else {
        output->file = NULL;
    }
    if (output->file) return EXIT_OK;
    bool wrong_path = errno == ENOENT || errno == EISDIR || errno == ENOTDIR;
    return FAIL(wrong_path ? EXIT_USAGE : EXIT_FAILED, "%s: cannot write: %s", name,
                strerror(errno));
}

static bool has_temporary(void) {
    return temporary[0] != '\0';
}

static bool flush_to_disk(FILE *file) {
    if (fflush(file) != 0 || ferror(file)) return false;
    if (!has_temporary()) return true;
    return fsync(fileno(file)) == 0;
}

/* Says whether everything was written. If it was not, errno holds the first cause. */
static bool flush_and_close(FILE *file) {
    if (flush_to_disk(file)) return fclose(file) == 0;
    int cause = errno;
    fclose(file);
    errno = cause;
    return false;
}

exit_code replacement_close(replacement *output, exit_code so_far) {
    if (output->file == stdout) return so_far;

    bool written = flush_and_close(output->file);
    if (written && so_far == EXIT_OK && has_temporary())
        written = rename(temporary, output->target) == 0;
    if (written && so_far == EXIT_OK) return EXIT_OK;

    int cause = errno;
    if (has_temporary()) unlink(temporary);
    if (written) return so_far;
    return FAIL(EXIT_FAILED, "%s: cannot write: %s", output->name, strerror(cause));
}
