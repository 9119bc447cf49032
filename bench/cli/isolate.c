#include "isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

/* The limit is on each call to the back end, and not on the whole case. So a slow back end is safe
 * for as long as it makes progress. */
enum { PATIENCE_SECONDS = 20 };

/* The child writes this, in memory that it shares with the parent. */
typedef struct report {
    volatile sig_atomic_t seconds_in_call;
    bool finished;
    lb_verdict verdict;
} report;

static report *shared;
static const lb_backend *watched;

/* The child keeps its own time, so it never outlives a parent that is killed. Counting ticks leaves
 * out the time for which it was suspended. */
static void tick(int number) {
    (void)number;
    shared->seconds_in_call++;
    if (shared->seconds_in_call >= PATIENCE_SECONDS) _exit(EXIT_FAILED);
    alarm(1);
}

static void start_ticking(void) {
    struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    sigprocmask(SIG_SETMASK, &action.sa_mask, NULL);
    alarm(1);
}

static lb_status watched_create(const lb_input *input, const lb_options *options,
                                lb_allocator *memory, void **state) {
    shared->seconds_in_call = 0;
    return watched->create(input, options, memory, state);
}

static lb_status watched_advance(void *state, uint64_t steps, uint32_t *spoken) {
    shared->seconds_in_call = 0;
    return watched->advance(state, steps, spoken);
}

static void be_quiet(void) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    struct rlimit no_core_file = {.rlim_cur = 0, .rlim_max = 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
}

static _Noreturn void run_child(const lb_backend *backend, lb_case *test) {
    lb_backend wrapper = *backend;
    wrapper.create = watched_create;
    wrapper.advance = watched_advance;
    watched = backend;
    start_ticking();
    shared->verdict = lb_check(&wrapper, test);
    shared->finished = true;
    fflush(stdout);
    _exit(EXIT_OK);
}

static lb_verdict explain_end(int status) {
    lb_verdict verdict = {.outcome = LB_DIED};
    if (shared->seconds_in_call >= PATIENCE_SECONDS) {
        verdict.outcome = LB_HUNG;
        snprintf(verdict.how, sizeof verdict.how, "It hangs: one call did not return in %d seconds",
                 PATIENCE_SECONDS);
    } else if (WIFSIGNALED(status)) {
        snprintf(verdict.how, sizeof verdict.how, "It crashes: %s", strsignal(WTERMSIG(status)));
    } else {
        snprintf(verdict.how, sizeof verdict.how, "It exits, with status %d", WEXITSTATUS(status));
    }
    return verdict;
}

static void require(bool done) {
    if (!done) exit(FAIL(EXIT_FAILED, "cannot run a process to check in: %s", strerror(errno)));
}

static lb_verdict check_in_child(const lb_backend *backend, lb_case *test, bool quietly) {
    /* The parent runs the oracle, so that its answers are still there for the next back end. */
    lb_case_solve(test);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(shared != MAP_FAILED);
    signal(SIGCHLD, SIG_DFL); /* an ignored child leaves no status */
    fflush(stdout);           /* or the child would print it again */

    pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        if (quietly) be_quiet();
        run_child(backend, test);
    }
    int status = 0;
    pid_t ended = waitpid(child, &status, 0);
    require(ended == child);

    lb_verdict verdict = shared->finished ? shared->verdict : explain_end(status);
    munmap(shared, sizeof *shared);
    return verdict;
}

lb_verdict check_isolated(const lb_backend *backend, lb_case *test) {
    return check_in_child(backend, test, false);
}

lb_verdict check_isolated_quietly(const lb_backend *backend, lb_case *test) {
    return check_in_child(backend, test, true);
}
