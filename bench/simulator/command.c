/* layoutbench simulate */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text/parse.h"
#include "day24/problem/parts.h"
#include "replace.h"
#include "simulator.h"

enum { DEFAULT_DAYS = 100 };

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (stat(a, &first) != 0 || stat(b, &second) != 0) return false;
    if (!S_ISREG(first.st_mode)) return false;
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool would_replace_input(const arguments *given) {
    if (!given->operand) return false;
    bool from_stdin = strcmp(given->operand, "-") == 0;
    const char *input = from_stdin ? "/dev/stdin" : given->operand;
    return is_same_file(input, given->output);
}

static const char *without_folders(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void read_steps(const lb_problem *problem, lb_scanner *text, lb_allocator *memory,
                       void *steps) {
    (void)problem;
    (void)memory;
    day24_read_steps(text, NULL, steps);
}

/* Returns the steps of every path, for the caller to free, or NULL if memory runs out. */
static char *steps_of(const lb_problem *problem, const source *read) {
    /* The two extra bytes are for a full stop after the last path, and the NUL. */
    char *steps = calloc(read->length + 2, 1);
    if (!steps) return NULL;

    /* The text has been parsed once, so it is valid, and any decoded copy of it fits the budget. */
    lb_heap unlimited = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_message ignored = {0};
    lb_status status = lb_with_text(problem, read->text, read->length, &unlimited.allocator,
                                    &ignored, read_steps, steps);
    if (status == LB_OK) return steps;
    free(steps);
    return NULL;
}

/* A pipe can't take back what it was given, and a page held in memory would exceed the budget. So
 * the page is first written to nowhere. That also settles which back end fits. */
static exit_code rehearse(simulation *page, lb_heap *heap) {
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere) return FAIL(EXIT_FAILED, "no /dev/null");
    exit_code code = simulator_write(page, heap, nowhere);
    fclose(nowhere);
    return code;
}

static exit_code write_page(simulation *page, lb_heap *heap) {
    replacement output;
    exit_code code = replacement_open(page->given->output, &output);
    if (code != EXIT_OK) return code;
    code = rehearse(page, heap);
    if (code == EXIT_OK) code = simulator_write(page, heap, output.file);
    return replacement_close(&output, code);
}

static exit_code simulate_source(const arguments *given, const source *read,
                                 const lb_backend *backend) {
    lb_heap heap = lb_heap_make(memory_budget(given), LB_PAGES_AUTO);
    lb_input input;
    exit_code code = parse_source(given->problem, read, &heap, &input, true);
    if (code != EXIT_OK) return code;

    char *steps = steps_of(given->problem, read);
    if (steps) {
        simulation page = {
            .job = {.backend = backend, .input = &input},
            .given = given,
            .title = without_folders(read->name),
            .steps = steps,
            .days = given->has_last ? given->last : DEFAULT_DAYS,
        };
        code = write_page(&page, &heap);
    } else {
        code = FAIL(EXIT_TOO_BIG, "out of memory");
    }
    free(steps);
    lb_input_release(&input, &heap.allocator);
    return code;
}

static exit_code run_simulate(const arguments *given) {
    if (!given->output) return FAIL(EXIT_USAGE, "simulate needs a page to write: -o floor.html");
    if (would_replace_input(given))
        return FAIL(EXIT_USAGE, "%s: the page would replace its own input", given->output);
    if (given->backend && strcmp(given->backend, "all") == 0)
        return FAIL(EXIT_USAGE, "simulate takes one back end, not all");

    const lb_backend *backend = NULL;
    source read = {0};
    exit_code code = EXIT_OK;
    if (given->backend) code = find_backend(given->problem, given->backend, &backend);
    if (code == EXIT_OK) code = read_source(given, &read);
    if (code == EXIT_OK) code = simulate_source(given, &read, backend);
    free(read.text);
    return code;
}

static const char HELP[] =
    "Writes one offline page that shows a Day 24 floor.\n\n"
    "  -o, --output PAGE   the page to write\n"
    "  --days N            default 100\n"
    "  --backend NAME      the one that works out the frames (default auto)\n"
    "  --max-memory SIZE   cap on memory held, such as 512M\n";

const command SIMULATE_COMMAND = {
    .name = "simulate",
    .operands = "FILE -o PAGE",
    .summary = "write a page that shows the floor day by day",
    .options = HELP,
    .run = run_simulate,
    .kind = PAGE,
    .puzzle = LB_DAY24,
};
