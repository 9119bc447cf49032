/* Runs a command once and writes its exit code, seconds, peak resident bytes and page faults.
 *
 * The kernel starts a child's peak at the size it had before exec, so a child of Python looks as
 * large as Python. A true fork of this small process starts below any real program.
 */
#include "micro.h"
#include "support/clock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

static int fail(const char *what) {
    fprintf(stderr, "cannot %s: %s\n", what, strerror(errno));
    return EXIT_FAILURE;
}

int spawn_and_measure(const char *report_path, char **command) {
    double start = lb_seconds_now();
    pid_t child = fork();
    if (child < 0) return fail("start a process");
    if (child == 0) {
        execvp(command[0], command);
        fprintf(stderr, "cannot run %s: %s\n", command[0], strerror(errno));
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) return fail("wait for the command");
    double seconds = lb_seconds_now() - start;

    FILE *report = fopen(report_path, "w");
    if (!report) return fail("write the measurements");
    fprintf(report, "%d %.9f %lld %ld\n",
            WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), seconds,
            (long long)usage.ru_maxrss * MAXRSS_UNIT, usage.ru_minflt + usage.ru_majflt);
    return fclose(report) == 0 ? EXIT_SUCCESS : fail("write the measurements");
}
