/* layoutbench PUZZLE */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static task plan_task(const arguments *given) {
    const uint64_t *parts = given->problem->parts;
    task work = {
        .given = given, .answer_count = 2, .answers_at = {parts[0], parts[1]}, .show_notice = true};
    for (const lb_printer *each = given->problem->printers; each && each->option; each++) {
        if (given->format && strcmp(given->format, each->option) == 0) work.printer = each;
    }
    if (work.printer) work.answers_at[0] = work.printer->last;
    if (given->has_last) work.answers_at[0] = given->last;
    if (given->has_last || work.printer) work.answer_count = 1;

    work.options = (lb_options){sizeof(lb_options), work.answers_at[work.answer_count - 1],
                                (uint32_t)given->threads};
    bool streams_to_terminal = work.printer && work.printer->print_step && isatty(STDOUT_FILENO);
    work.show_progress = isatty(STDERR_FILENO) && !streams_to_terminal;
    return work;
}

/* The time is the mean of the repeats, and only the last of them writes to `stream`. */
static exit_code run_repeats(task *work, const lb_backend *backend, FILE *stream, outcome *result) {
    double seconds = 0;
    uint64_t left = work->given->repeat;
    do {
        exit_code code = run_task(work, backend, left == 1 ? stream : NULL, result);
        if (code != EXIT_OK) return code;
        seconds += result->seconds;
    } while (--left > 0);
    result->seconds = seconds / (double)work->given->repeat;
    return EXIT_OK;
}

static void report_backend(const task *work, const outcome *result, const outcome *differs_from) {
    fprintf(stderr, "%-14s", result->backend->name);
    for (size_t i = 0; i < work->answer_count; i++)
        fprintf(stderr, " %" PRIu64, result->answers[i].value);
    fprintf(stderr, "  %.3f ms  %s", result->seconds * 1e3, describe_size(result->peak_bytes).text);
    if (differs_from) fprintf(stderr, "  DISAGREES with %s", differs_from->backend->name);
    fputc('\n', stderr);
}

/* Gives the fastest outcome. A back end that declines for lack of memory doesn't disagree. */
static exit_code run_all(task *work, outcome *fastest) {
    outcome first = {0};
    bool agree = true;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        const char *skipped = lb_backend_skipped(backend);
        if (backend->puzzle != work->given->problem->id) continue;
        if (skipped) {
            fprintf(stderr, "%-14s skipped: %s\n", backend->name, skipped);
            continue;
        }
        outcome result;
        exit_code code = run_repeats(work, backend, NULL, &result);
        if (code != EXIT_OK && !result.backend) return code;
        agree &= code == EXIT_OK || code == EXIT_TOO_BIG;
        if (code != EXIT_OK) continue;
        result.backend = backend; /* even if it delegates, and fell back on another */

        if (!first.backend) first = *fastest = result;
        bool same = memcmp(result.answers, first.answers, sizeof result.answers) == 0 &&
                    result.digest == first.digest;
        report_backend(work, &result, same ? NULL : &first);
        agree &= same;
        if (result.seconds < fastest->seconds) *fastest = result;
    }
    if (!agree) return FAIL(EXIT_FAILED, "the back ends disagree");
    if (!first.backend) return FAIL(EXIT_TOO_BIG, "no back end fits the memory budget");
    return work->printer ? run_task(work, fastest->backend, stdout, fastest) : EXIT_OK;
}

static void print_json(const task *work, const outcome *result) {
    printf("{\"puzzle\": \"%s\", \"backend\": \"%s\", \"answers\": [", work->given->problem->name,
           result->backend->name);
    for (size_t i = 0; i < work->answer_count; i++)
        printf("%s{\"at\": %" PRIu64 ", \"value\": %" PRIu64 "}", i ? ", " : "",
               work->answers_at[i], result->answers[i].value);
    printf("], \"seconds\": %.9f, \"peak_bytes\": %" PRIu64 ", \"threads\": %" PRIu32 "}\n",
           result->seconds, result->peak_bytes, result->threads);
}

static void print_answers(const task *work, const outcome *result) {
    if (work->given->format) {
        print_json(work, result);
    } else if (work->answer_count == 1) {
        printf("%" PRIu64 "\n", result->answers[0].value);
    } else {
        printf("Part 1: %" PRIu64 "\nPart 2: %" PRIu64 "\n", result->answers[0].value,
               result->answers[1].value);
    }
}

static exit_code run_solve(const arguments *given) {
    task work = plan_task(given);
    const char *name = given->backend ? given->backend : "auto";
    bool all = strcmp(name, "all") == 0;
    const lb_backend *backend = NULL;

    exit_code code = EXIT_OK;
    if (!all) code = find_backend(given->problem, name, &backend);
    if (code == EXIT_OK) code = read_source(given, &work.source);
    if (code == EXIT_OK) {
        outcome result = {0};
        work.budget = memory_budget(given);
        code = all ? run_all(&work, &result) : run_repeats(&work, backend, stdout, &result);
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

const command SOLVE_COMMAND = {NULL, "FILE", "solve", HELP, run_solve, .kind = SOLVE};
