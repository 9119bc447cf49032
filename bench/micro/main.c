/* layoutbench-micro: the measurements that bench/run.sh takes in C. */
#include "build_facts.h"
#include "core/kernel.h"
#include "micro.h"
#include "options.h"
#include "shim.h"

#include <stdlib.h>
#include <string.h>

const char PROGRAM_NAME[] = "layoutbench-micro";

static const char USAGE[] =
    "Usage: layoutbench-micro COMMAND\n"
    "\n"
    "  time PUZZLE FILE --expect AT=VALUE... [OPTION]... [--benchmark_...]\n"
    "      Time whole solves with Google Benchmark, checking each against --expect.\n"
    "      --case NAME       one back end, auto, +parse or +limit (default: all)\n"
    "      --plugin FILE.so  add a back end\n"
    "      --iterations N    solves to time (default: Google Benchmark chooses)\n"
    "      --warm-up         one checked solve before the clock starts\n"
    "      --threads N       default 1; 0 is every core\n"
    "      --pages auto|small|huge\n"
    "      --max-memory BYTES\n"
    "  reads PUZZLE FILE LAST\n"
    "      Print where a solver's reads land: bytes, seen, new.\n"
    "  latency BYTES         nanoseconds a dependent read, for working sets up to BYTES\n"
    "  touch BYTES [--pages POLICY]\n"
    "      Touch and free that much memory, so that the next program finds it warm.\n"
    "  vet PUZZLE FILE LAST --case NAME [--plugin FILE.so]\n"
    "      Print the seconds of two solves, and the bytes that were not from the allocator.\n"
    "  instructions PUZZLE FILE LAST --case NAME [--plugin FILE.so]\n"
    "      Print the instructions of one solve, counted by running them one at a time.\n"
    "  spawn OUT COMMAND...\n"
    "      Run a command, end all that it leaves running, and write to OUT its exit code,\n"
    "      seconds, peak bytes, page faults, CPU seconds, its first thread's seconds on a core\n"
    "      and queued, blocks read, and what became of its workers.\n"
    "  shrink PUZZLE FILE LAST [--fixed-size]\n"
    "      Cut a failing input down. Each candidate replaces FILE, and its last step is\n"
    "      printed; reply with a line, fails or passes. The last that fails is the smallest.\n"
    "      --fixed-size      never change LAST\n"
    "  about                 how this program was built, and what it can measure\n";

/* Whatever stops a job before it starts counts as bad usage. */
static void require(exit_code code) {
    if (code != EXIT_OK) exit(EXIT_USAGE);
}

static uint64_t number(const char *name, const char *text, uint64_t least, uint64_t most) {
    uint64_t value = 0;
    require(read_count_between(name, text, least, most, EXIT_USAGE, &value));
    return value;
}

static uint64_t step_number(const lb_problem *problem, const char *text) {
    return number(problem->unit, text, problem->first, problem->most);
}

static exit_code add_expected(const option *self, const char *value, void *settings) {
    micro_job *job = settings;
    char at[32];
    size_t length = strcspn(value, "=");
    if (!value[length] || length >= sizeof at)
        return FAIL(EXIT_USAGE, "%s: expected AT=VALUE, such as 2020=436", value);
    if (!job->problem || job->answer_count == MAX_ANSWERS)
        return FAIL(EXIT_USAGE, "%s: too many answers", value);
    snprintf(at, sizeof at, "%.*s", (int)length, value);
    lb_answer answer = {.at = step_number(job->problem, at)};
    answer.value = number(self->name, value + length + 1, 0, UINT64_MAX - 1);
    if (answer.at < job->options.last)
        return FAIL(EXIT_USAGE, "%s: answers must be in ascending order", value);
    job->expected[job->answer_count++] = answer;
    job->options.last = answer.at;
    return EXIT_OK;
}

#define FIELD(name) offsetof(micro_job, name)

static const option OPTIONS[] = {
    {"--expect", ANY, VALUE, add_expected, 0, 0, 0},
    {"--case", ANY, VALUE, set_text, FIELD(only), 0, 0},
    {"--plugin", ANY, VALUE, load_plugin, 0, 0, 0},
    {"--iterations", ANY, VALUE, set_count, FIELD(iterations), 0, INT32_MAX},
    {"--warm-up", ANY, FLAG, set_flag, FIELD(warm_up), 0, 0},
    {"--threads", ANY, VALUE, set_limited, FIELD(threads), 0, LB_MAX_THREADS},
    {"--pages", ANY, VALUE, set_pages, FIELD(pages), 0, 0},
    {"--max-memory", ANY, VALUE, set_size, FIELD(budget), 0, 0},
    {"--fixed-size", ANY, FLAG, set_flag, FIELD(fixed_size), 0, 0},
};

static micro_job job_for(const char *puzzle) {
    const lb_problem *problem = find_problem(puzzle);
    if (!problem) exit(EXIT_USAGE);
    return (micro_job){.problem = problem, .threads = 1, .budget = UINT64_MAX};
}

static void read_options(char **words, micro_job *job) {
    parser line = {.options = OPTIONS, .option_count = LB_COUNT(OPTIONS), .settings = job};
    require(read_words(&line, words));
}

/* Runs a command on the input in a file. */
static int run_job(int (*command)(const micro_job *job), micro_job *job, const char *path) {
    lb_heap heap = lb_heap_make(lb_memory_available(), LB_PAGES_SMALL);
    job->budget = LB_MIN(job->budget, heap.budget);
    job->options = (lb_options){sizeof(lb_options), job->options.last, (uint32_t)job->threads};
    require(read_file(path, "", &job->source));
    require(parse_source(job->problem, &job->source, &heap, &job->input, false));
    int code = command(job);
    lb_input_release(&job->input, &heap.allocator);
    free(job->source.text);
    return code;
}

static int run_time(int argc, char **argv) {
    bench_initialize(&argc, argv);
    if (argc < 4) return FAIL(EXIT_USAGE, "time: needs a puzzle and a file");
    argv[argc] = NULL; /* Google Benchmark shortens the list without ending it */
    micro_job job = job_for(argv[2]);
    read_options(argv + 4, &job);
    if (job.answer_count == 0)
        return FAIL(EXIT_USAGE, "time: nothing is timed without an answer to --expect");
    return run_job(time_cases, &job, argv[3]);
}

static int run_sized(int (*command)(const micro_job *job), char **argv) {
    micro_job job = job_for(argv[2]);
    job.options.last = step_number(job.problem, argv[4]);
    read_options(argv + 5, &job);
    return run_job(command, &job, argv[3]);
}

static const lb_backend *backend_of(const micro_job *job) {
    const lb_backend *backend = NULL;
    if (job->only) backend = lb_backend_find(job->problem->id, job->only);
    if (!backend || lb_backend_skipped(backend))
        exit(FAIL(EXIT_USAGE, "this needs --case, with a back end that can run here"));
    return backend;
}

static int vet(const micro_job *job) {
    return print_vetting(job, backend_of(job));
}

static int count_instructions(const micro_job *job) {
    return print_instructions(job, backend_of(job));
}

static int run_touch(char **argv) {
    micro_job job = {0};
    read_options(argv + 3, &job);
    return touch_memory(number("touch", argv[2], 1, UINT64_MAX - 1), job.pages);
}

static int print_about(void) {
    uint32_t features = lb_cpu_features();
    const char *counters_missing = counters_open();
    printf("version: %s\ncompiler: %s\nflags: %s\nbenchmark: %s\n", LB_VERSION, BUILD_COMPILER,
           BUILD_FLAGS, BUILD_BENCHMARK);
    printf("cores: %u\nisa:%s%s%s\n", lb_cpu_count(), features & LB_AVX2 ? " avx2" : "",
           features & LB_AVX512 ? " avx512" : "", features & LB_NEON ? " neon" : "");
    printf("memory-left: %llu\n", (unsigned long long)lb_cgroup_bytes_left(""));
    printf("counters-missing: %s\n", counters_missing ? counters_missing : "");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    require(check_environment());
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "time") == 0) return run_time(argc, argv);
    if (strcmp(command, "reads") == 0 && argc == 5) return run_sized(print_reads, argv);
    if (strcmp(command, "latency") == 0 && argc == 3)
        return print_latency(number(command, argv[2], 0, UINT64_C(1) << 36));
    if (strcmp(command, "spawn") == 0 && argc >= 4) return spawn_and_measure(argv[2], argv + 3);
    if (strcmp(command, "shrink") == 0 && argc >= 5) return run_sized(shrink_file, argv);
    if (strcmp(command, "vet") == 0 && argc >= 5) return run_sized(vet, argv);
    if (strcmp(command, "instructions") == 0 && argc >= 5)
        return run_sized(count_instructions, argv);
    if (strcmp(command, "touch") == 0 && argc >= 3) return run_touch(argv);
    if (strcmp(command, "about") == 0) return print_about();
    bool asked = strcmp(command, "--help") == 0;
    fputs(USAGE, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
