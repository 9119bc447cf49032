/* Counts the instructions of one solve by running them one at a time, as a debugger does.
 *
 * This works on the real CPU with no hardware counters, so it serves where Valgrind lacks an
 * instruction. It is far too slow for anything but a short solve.
 */
#include "micro.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/ptrace.h>

/* This is the work that is timed in process: parsing, allocating, solving and releasing. */
static void solve(const micro_job *job, const lb_backend *backend) {
    lb_heap heap = lb_heap_make(job->budget, job->pages);
    lb_input input;
    lb_message message;
    lb_status parsed = lb_parse(job->problem->id, job->source.text, job->source.length,
                                &heap.allocator, &input, &message);
    if (parsed != LB_OK) _exit(EXIT_FAILED);

    lb_answer answer = {.at = job->options.last};
    lb_job run = {
        .backend = backend,
        .input = &input,
        .options = &job->options,
        .memory = &heap.allocator,
        .answers = &answer,
        .answer_count = 1,
    };
    if (lb_run(&run, &heap) != LB_OK) _exit(EXIT_FAILED);
    lb_input_release(&input, &heap.allocator);
}

static _Noreturn void be_stepped(const micro_job *job, const lb_backend *backend) {
    solve(job, backend); /* the first solve also links functions and looks at the CPU */
    if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0) _exit(EXIT_FAILED);
    raise(SIGSTOP);
    solve(job, backend);
    _exit(EXIT_OK);
}

int print_instructions(const micro_job *job, const lb_backend *backend) {
    pid_t child = fork();
    if (child < 0) return FAIL(EXIT_FAILED, "cannot start a process: %s", strerror(errno));
    if (child == 0) be_stepped(job, backend);

    uint64_t instructions = 0;
    int status = 0;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        bool is_ours = WSTOPSIG(status) == SIGTRAP || WSTOPSIG(status) == SIGSTOP;
        if (!is_ours || ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) != 0) kill(child, SIGKILL);
        instructions++;
    }
    if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_OK)
        return FAIL(EXIT_FAILED, "the solve failed, or this system forbids tracing it");
    printf("%" PRIu64 "\n", instructions);
    return EXIT_OK;
}

#else

int print_instructions(const micro_job *job, const lb_backend *backend) {
    (void)job;
    (void)backend;
    return FAIL(EXIT_FAILED, "counting instructions needs Linux");
}

#endif
