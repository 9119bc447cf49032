/* layoutbench-micro: the measurements that bench/run.sh takes in C. */
#include "build_facts.h"
#include "micro.h"
#include "shim.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "Usage: layoutbench-micro COMMAND\n"
    "\n"
    "  time day15|day24 FILE --expect AT=VALUE... [OPTION]... [--benchmark_...]\n"
    "      Time whole solves with Google Benchmark, checking each against --expect.\n"
    "      --case NAME       one back end, auto, +parse or +limit (default: all)\n"
    "      --plugin FILE.so  add a back end\n"
    "      --iterations N    solves to time (default: Google Benchmark chooses)\n"
    "      --warm-up         one checked solve before the clock starts\n"
    "      --threads N       default 1; 0 is every core\n"
    "      --pages auto|small|huge\n"
    "      --max-memory BYTES\n"
    "  reads FILE TURNS      where Day 15 reads land: bytes, seen, new\n"
    "  latency BYTES         nanoseconds a dependent read, for working sets up to BYTES\n"
    "  spawn OUT COMMAND...  write a command's exit code, seconds, peak bytes and page faults\n"
    "  about                 how this program was built, and what it can measure\n";

static _Noreturn void refuse(const char *subject, const char *cause) {
    fprintf(stderr, "layoutbench-micro: %s: %s\n", subject, cause);
    exit(EXIT_USAGE);
}

/* A whole number that is followed by the character `end`. */
static uint64_t number(const char *text, char end, uint64_t most) {
    char *rest = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &rest, 10);
    if (!isdigit((unsigned char)*text) || *rest != end) refuse(text, "not a whole number");
    if (errno != 0 || value > most) refuse(text, "too large");
    return value;
}

static void load_input(micro_job *job, const char *path, lb_allocator *memory) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0) refuse(path, strerror(errno));
    if ((uint64_t)length > LB_MAX_INPUT_BYTES) refuse(path, "not a file of at most 256 MiB");
    rewind(file);
    job->length = (size_t)length;
    job->text = malloc(job->length + 1);
    if (!job->text || fread(job->text, 1, job->length, file) != job->length)
        refuse(path, strerror(errno));
    fclose(file);

    lb_message message;
    if (lb_parse(job->puzzle, job->text, job->length, memory, &job->input, &message) != LB_OK) {
        fprintf(stderr, "%s:%zu:%zu: %s\n", path, message.line, message.column, message.text);
        exit(EXIT_USAGE);
    }
}

static void add_expected(micro_job *job, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals) refuse(text, "expected AT=VALUE, such as 2020=436");
    if (job->answer_count == MAX_ANSWERS) refuse(text, "too many answers");
    uint64_t at = number(text, '=', job->puzzle == LB_DAY15 ? LB_MAX_TURNS : LB_MAX_DAYS);
    if (at < job->options.last) refuse(text, "answers must be in ascending order");
    job->expected[job->answer_count++] = (lb_answer){at, number(equals + 1, 0, UINT64_MAX)};
    job->options.last = at;
}

static lb_pages page_policy(const char *name) {
    if (strcmp(name, "small") == 0) return LB_PAGES_SMALL;
    if (strcmp(name, "huge") == 0) return LB_PAGES_HUGE;
    if (strcmp(name, "auto") != 0) refuse(name, "--pages takes auto, small or huge");
    return LB_PAGES_AUTO;
}

static void set_option(micro_job *job, const char *option, const char *value) {
    lb_message message;
    if (strcmp(option, "--expect") == 0) {
        add_expected(job, value);
    } else if (strcmp(option, "--plugin") == 0) {
        if (lb_plugin_load(value, &message) != LB_OK) refuse(value, message.text);
    } else if (strcmp(option, "--iterations") == 0) {
        job->iterations = number(value, 0, INT32_MAX);
    } else if (strcmp(option, "--threads") == 0) {
        job->options.threads = (uint32_t)number(value, 0, LB_MAX_THREADS);
    } else if (strcmp(option, "--pages") == 0) {
        job->pages = page_policy(value);
    } else if (strcmp(option, "--max-memory") == 0) {
        uint64_t cap = number(value, 0, UINT64_MAX);
        if (cap < job->budget) job->budget = cap;
    } else {
        refuse(option, "unknown option");
    }
}

/* Returns the value of --case, or NULL. */
static const char *read_time_options(micro_job *job, int argc, char **argv) {
    const char *only = NULL;
    if (strcmp(argv[2], "day24") == 0) {
        job->puzzle = LB_DAY24;
    } else if (strcmp(argv[2], "day15") != 0) {
        refuse(argv[2], "the puzzles are day15 and day24");
    }
    for (int i = 4; i < argc; i++) {
        const char *option = argv[i];
        if (strcmp(option, "--warm-up") == 0) {
            job->warm_up = true;
        } else if (++i == argc) {
            refuse(option, "unknown option, or its value is missing");
        } else if (strcmp(option, "--case") == 0) {
            only = argv[i];
        } else {
            set_option(job, option, argv[i]);
        }
    }
    if (job->answer_count == 0) refuse("time", "nothing is timed without an answer to --expect");
    if (job->puzzle == LB_DAY15 && job->expected[0].at == 0) refuse("--expect", "turns start at 1");
    return only;
}

/* The two commands that read an input: `time` and `reads`. */
static int run_job(bool timed, int argc, char **argv) {
    micro_job job = {.puzzle = LB_DAY15,
                     .options = {.size = sizeof(lb_options), .threads = 1},
                     .budget = lb_memory_available()};
    lb_heap heap = lb_heap_make(job.budget, LB_PAGES_SMALL);
    const char *only = NULL;
    if (timed) {
        bench_initialize(&argc, argv);
        if (argc < 4) refuse("time", "needs a puzzle and a file");
        only = read_time_options(&job, argc, argv);
    } else {
        job.options.last = number(argv[3], 0, LB_MAX_TURNS);
        if (job.options.last == 0) refuse(argv[3], "turns start at 1");
    }
    load_input(&job, argv[timed ? 3 : 2], &heap.allocator);
    int code = timed ? time_cases(&job, only) : print_reads(&job);
    lb_input_release(&job.input, &heap.allocator);
    free(job.text);
    return code;
}

static int print_about(void) {
    uint32_t features = lb_cpu_features();
    const char *counters_missing = counters_open();
    printf("version: %s\ncompiler: %s\nflags: %s\nbenchmark: %s\n", LB_VERSION, BUILD_COMPILER,
           BUILD_FLAGS, BUILD_BENCHMARK);
    printf("cores: %u\nisa:%s%s%s\n", lb_cpu_count(), features & LB_AVX2 ? " avx2" : "",
           features & LB_AVX512 ? " avx512" : "", features & LB_NEON ? " neon" : "");
    printf("counters-missing: %s\n", counters_missing ? counters_missing : "");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "time") == 0) return run_job(true, argc, argv);
    if (strcmp(command, "reads") == 0 && argc == 4) return run_job(false, argc, argv);
    if (strcmp(command, "latency") == 0 && argc == 3)
        return print_latency(number(argv[2], 0, UINT64_C(1) << 36));
    if (strcmp(command, "spawn") == 0 && argc >= 4) return spawn_and_measure(argv[2], argv + 3);
    if (strcmp(command, "about") == 0) return print_about();
    bool asked = strcmp(command, "--help") == 0;
    fputs(USAGE, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
