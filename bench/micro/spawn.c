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

#ifdef __linux__
#include <sys/prctl.h>
#endif

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

static int fail(const char *what) {
    fprintf(stderr, "cannot %s: %s\n", what, strerror(errno));
    return EXIT_FAILURE;
}

int64_t peak_resident_bytes(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (int64_t)usage.ru_maxrss * MAXRSS_UNIT : 0;
}

static double cpu_seconds(const struct rusage *usage) {
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

/* Adds what was used by the workers that the command never waited for, which have become our
 * children. Gives a word for the report if there were any. */
static const char *add_workers(struct rusage *total, double *cpu) {
    enum { PATIENCE_MS = 200 };
    const char *found = "";
    for (int waited = 0; waited < PATIENCE_MS;) {
        struct rusage usage;
        pid_t worker = wait4(-1, NULL, WNOHANG, &usage);
        if (worker < 0) return found;
        found = "counted";
        if (worker == 0) {
            usleep(1000);
            waited++;
            continue;
        }
        total->ru_maxrss += usage.ru_maxrss;
        *cpu += cpu_seconds(&usage);
    }
    return "running";
}

int spawn_and_measure(const char *report_path, char **command) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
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
    double seconds = lb_seconds_now() - start, cpu = cpu_seconds(&usage);
    const char *workers = add_workers(&usage, &cpu);

    FILE *report = fopen(report_path, "w");
    if (!report) return fail("write the measurements");
    fprintf(report, "%d %.9f %lld %ld %.6f %s\n",
            WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), seconds,
            (long long)usage.ru_maxrss * MAXRSS_UNIT, usage.ru_minflt + usage.ru_majflt, cpu,
            workers);
    return fclose(report) == 0 ? EXIT_SUCCESS : fail("write the measurements");
}
