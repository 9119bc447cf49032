/* layoutbench PUZZLE */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

/* Returns NULL unless one of the problem's own options chose the output. */
static const lb_printer *chosen_printer(const arguments *given) {
    if (!given->format) return NULL;
    for (const lb_printer *each = given->problem->printers; each && each->option; each++) {
        if (strcmp(given->format, each->option) == 0) return each;
    }
    return NULL;
}

static task plan_task(const arguments *given) {
    task work = {.given = given, .printer = chosen_printer(given), .show_notice = true};
    if (given->has_last) {
        work.answer_count = 1;
        work.answers_at[0] = given->last;
    } else if (work.printer) {
        work.answer_count = 1;
        work.answers_at[0] = work.printer->last;
    } else {
        work.answer_count = 2;
        work.answers_at[0] = given->problem->parts[0];
        work.answers_at[1] = given->problem->parts[1];
    }
    work.options = (lb_options){
        .size = sizeof(lb_options),
        .last = work.answers_at[work.answer_count - 1],
        .threads = (uint32_t)given->threads,
    };
    bool streams_to_terminal = work.printer && work.printer->print_step && isatty(STDOUT_FILENO);
    work.show_progress = isatty(STDERR_FILENO) && !streams_to_terminal;
    return work;
}

/* The time is the mean of the repeats, and only the last of them writes to `stream`. */
static exit_code run_repeats(task *work, const lb_backend *backend, FILE *stream, outcome *result) {
    double seconds = 0;
    uint64_t left = work->given->repeat;
    do {
        left--;
        FILE *output = left == 0 ? stream : NULL;
        exit_code code = run_task(work, backend, output, result);
        if (code != EXIT_OK) return code;
        seconds += result->seconds;
    } while (left > 0);
    result->seconds = seconds / (double)work->given->repeat;
    return EXIT_OK;
}

static void report_backend(const task *work, const outcome *result, const outcome *differs_from) {
    fprintf(stderr, "%-14s", result->backend->name);
    for (size_t i = 0; i < work->answer_count; i++)
        fprintf(stderr, " %" PRIu64, result->answers[i].value);
    double milliseconds = result->seconds * 1e3;
    fprintf(stderr, "  %.3f ms  %s", milliseconds, describe_size(result->peak_bytes).text);
    if (differs_from) fprintf(stderr, "  DISAGREES with %s", differs_from->backend->name);
    fputc('\n', stderr);
}

static bool same_answers(const outcome *a, const outcome *b) {
    return memcmp(a->answers, b->answers, sizeof a->answers) == 0 && a->digest == b->digest;
}

/* Runs every back end of the problem, compares each with the first, and gives the fastest. */
static exit_code run_all(task *work, outcome *fastest) {
    outcome first = {0};
    bool agree = true;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != work->given->problem->id) continue;
        const char *skipped = lb_backend_skipped(backend);
        if (skipped) {
            fprintf(stderr, "%-14s skipped: %s\n", backend->name, skipped);
            continue;
        }
        outcome result = {0};
        exit_code code = run_repeats(work, backend, NULL, &result);
        if (code != EXIT_OK) {
            bool input_was_refused = !result.backend;
            if (input_was_refused) return code;
            /* A back end that declines for lack of memory doesn't disagree. */
            if (code != EXIT_TOO_BIG) agree = false;
            continue;
        }
        /* Report the back end that was asked, even if it handed the job to another. */
        result.backend = backend;

        if (!first.backend) {
            first = result;
            *fastest = result;
        }
        bool same = same_answers(&result, &first);
        report_backend(work, &result, same ? NULL : &first);
        if (!same) agree = false;
        if (result.seconds < fastest->seconds) *fastest = result;
    }
    if (!agree) return FAIL(EXIT_FAILED, "the back ends disagree");
    if (!first.backend) return FAIL(EXIT_TOO_BIG, "no back end fits the memory budget");
    if (!work->printer) return EXIT_OK;
    /* The runs above printed nothing, so the fastest back end runs once more to print. */
    return run_task(work, fastest->backend, stdout, fastest);
}

static void print_json(const task *work, const outcome *result) {
    printf("{\"puzzle\": \"%s\", \"backend\": \"%s\", \"answers\": [", work->given->problem->name,
           result->backend->name);
    for (size_t i = 0; i < work->answer_count; i++) {
        if (i > 0) fputs(", ", stdout);
        printf("{\"at\": %" PRIu64 ", \"value\": %" PRIu64 "}", work->answers_at[i],
               result->answers[i].value);
    }
    printf("], \"seconds\": %.9f, \"peak_bytes\": %" PRIu64 ", \"threads\": %" PRIu32 "}\n",
           result->seconds, result->peak_bytes, result->threads);
}

static void print_answers(const task *work, const outcome *result) {
    if (work->given->format) {
        print_json(work, result);
    } else if (work->answer_count == 1) {
        printf("%" PRIu64 "\n", result->answers[0].value);
    } else {
        printf("Part 1: %" PRIu64 "\n", result->answers[0].value);
        printf("Part 2: %" PRIu64 "\n", result->answers[1].value);
    }
}

static exit_code run_solve(const arguments *given) {
    const char *name = given->backend ? given->backend : "auto";
    bool all = strcmp(name, "all") == 0;
    const lb_backend *backend = NULL;
    if (!all) {
        exit_code code = find_backend(given->problem, name, &backend);
        if (code != EXIT_OK) return code;
    }

    task work = plan_task(given);
    exit_code code = read_source(given, &work.source);
    if (code == EXIT_OK) {
        work.budget = memory_budget(given);
        outcome result = {0};
        if (all) {
            code = run_all(&work, &result);
        } else {
            code = run_repeats(&work, backend, stdout, &result);
        }
        if (code == EXIT_OK && !work.printer) print_answers(&work, &result);
    }
    free(work.source.text);
    return code;
}

static const char HELP[] =
    "  --json              print the answers, seconds and peak bytes as one object\n"
    "  --backend NAME      one from `layoutbench list`, auto (default), or all to compare them\n"
    "  --threads N         use at most N threads (default: every core, where that helps)\n"
    "  --max-memory SIZE   cap on memory held, such as 512M (default: what is available)\n"
    "  --pages POLICY      auto, small or huge pages for large blocks\n"
    "  --repeat N          do the whole solve N times, and print once\n";

/* all_commands makes a copy for each problem, and fills in its name and puzzle. */
const command SOLVE_COMMAND = {
    .operands = "FILE",
    .summary = "solve",
    .options = HELP,
    .run = run_solve,
    .kind = SOLVE,
};
