/* Runs a command once, writes what it used, and ends whatever it left running.
 *
 * The kernel starts a child's peak at the size it had before exec, so a child of Python looks as
 * large as Python. A true fork of this small process starts below any real program.
 */
#include "core/kernel.h"
#include "micro.h"
#include "support/clock.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

static pid_t parent, child;

static int fail(const char *what) {
    return FAIL(EXIT_FAILED, "cannot %s: %s", what, strerror(errno));
}

static double cpu_seconds(const struct rusage *usage) {
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

/* Ends the command when asked to, and also if the parent has died, even by `kill -9`. */
static void on_signal(int number) {
    if (child > 0 && (number != SIGALRM || getppid() != parent)) kill(-child, SIGKILL);
    alarm(1);
}

/* For how long a process's first thread ran, and was ready to run but had no core. */
typedef struct schedule {
    double running, queued;
} schedule;

/* Linux alone tells. Elsewhere both times are 0. */
static schedule read_schedule(pid_t process) {
    schedule found = {0, 0};
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/schedstat", (int)process);
    FILE *file = fopen(path, "r");
    if (!file) return found;
    char line[128];
    if (fgets(line, sizeof line, file)) {
        char *second = NULL;
        found.running = strtod(line, &second) / 1e9;
        found.queued = strtod(second, NULL) / 1e9;
    }
    fclose(file);
    return found;
}

/* Waits for the command to end, and gives the time at which it did, or -1. It is left unreaped,
 * because its file in /proc lasts only until then.
 *
 * On a busy machine this process must queue for a core before it can look at the clock. That is
 * none of the command's time, so it is taken off. `queued` is our own total from before the fork.
 */
static double wait_for_end(double queued) {
    siginfo_t ended = {0};
    if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT | WNOHANG) != 0) return -1;
    while (ended.si_pid != child) {
        queued = read_schedule(getpid()).queued;
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT) != 0 && errno != EINTR) return -1;
    }
    double now = lb_seconds_now();
    return now - (read_schedule(getpid()).queued - queued);
}

/* Adds what was used by the workers that the command never waited for, which have become our
 * children. Gives a word for the report. */
static const char *add_workers(struct rusage *total, double *cpu) {
    enum { PATIENCE_MS = 200 };
    const char *found = "none";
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

/* `timeout` and `setsid` leave the process group, but an orphan still becomes our child. Ending one
 * makes orphans of its own children, so this goes on until none is left. */
static void end_descendants(void) {
    kill(-child, SIGKILL);
    for (bool found = true; found && waitpid(-1, NULL, WNOHANG) >= 0;) {
        found = false;
        DIR *processes = opendir("/proc");
        for (struct dirent *each; processes && (each = readdir(processes));) {
            char folder[64];
            pid_t process = (pid_t)strtol(each->d_name, NULL, 10);
            snprintf(folder, sizeof folder, "/proc/%d", (int)process);
            if (lb_read_number(folder, "status", "PPid:", 0) != (uint64_t)getpid()) continue;
            found |= kill(process, SIGKILL) == 0 && waitpid(process, NULL, 0) == process;
        }
        if (processes) closedir(processes);
    }
}

int spawn_and_measure(const char *report_path, char **command) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    parent = getppid();
    struct sigaction action = {.sa_handler = on_signal};
    const int signals[] = {SIGALRM, SIGTERM, SIGINT};
    for (size_t i = 0; i < LB_COUNT(signals); i++) sigaction(signals[i], &action, NULL);

    double queued_before = read_schedule(getpid()).queued;
    double start = lb_seconds_now();
    if ((child = fork()) < 0) return fail("start a process");
    setpgid(child, child); /* in both, since either may run first */
    if (child == 0) {
        execvp(command[0], command);
        fprintf(stderr, "cannot run %s: %s\n", command[0], strerror(errno));
        _exit(127);
    }
    alarm(1);

    double end = wait_for_end(queued_before);
    if (end < 0) return fail("wait");
    schedule scheduled = read_schedule(child);
    double seconds = LB_MAX(end - start, scheduled.running + scheduled.queued);
    /* From here on, no signal is to cut a call short. */
    action.sa_flags = SA_RESTART;
    for (size_t i = 0; i < LB_COUNT(signals); i++) sigaction(signals[i], &action, NULL);
    int status = 0;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) return fail("wait");
    double cpu = cpu_seconds(&usage);
    const char *workers = add_workers(&usage, &cpu);
    end_descendants();

    FILE *report = fopen(report_path, "w");
    if (!report) return fail("write the measurements");
    fprintf(report, "%d %.9f %lld %ld %.6f %.9f %.9f %ld %s\n",
            WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), seconds,
            (long long)usage.ru_maxrss * MAXRSS_UNIT, usage.ru_minflt + usage.ru_majflt, cpu,
            scheduled.running, scheduled.queued, usage.ru_inblock, workers);
    return fclose(report) == 0 ? EXIT_SUCCESS : fail("write the measurements");
}
