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
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void read_steps(const lb_problem *problem, lb_scanner *text, lb_allocator *memory,
                       void *steps) {
    (void)problem, (void)memory;
    day24_read_steps(text, NULL, steps);
}

/* A pipe can't take back what it was given, and a page held in memory would pass the budget. So the
 * page is first written to nowhere. That also settles which back end fits. */
static exit_code write_page(simulation *page, lb_heap *heap) {
    replacement output;
    exit_code code = replacement_open(page->given->output, &output);
    if (code != EXIT_OK) return code;
    FILE *nowhere = fopen("/dev/null", "w");
    code = nowhere ? simulator_write(page, heap, nowhere) : FAIL(EXIT_FAILED, "no /dev/null");
    if (nowhere) fclose(nowhere);
    if (code == EXIT_OK) code = simulator_write(page, heap, output.file);
    return replacement_close(&output, code);
}

static exit_code simulate_source(const arguments *given, const source *read,
                                 const lb_backend *backend) {
    lb_heap heap = lb_heap_make(memory_budget(given), LB_PAGES_AUTO);
    lb_input input;
    exit_code code = parse_source(given->problem, read, &heap, &input, true);
    if (code != EXIT_OK) return code;

    /* The text is now known to be valid, and any decoded copy of it to fit the budget. */
    lb_heap unlimited = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    char *steps = calloc(read->length + 2, 1);
    bool has_steps =
        steps && lb_with_text(given->problem, read->text, read->length, &unlimited.allocator,
                              &(lb_message){0}, read_steps, steps) == LB_OK;
    const char *slash = strrchr(read->name, '/'), *title = slash ? slash + 1 : read->name;
    uint64_t days = given->has_last ? given->last : DEFAULT_DAYS;
    simulation page = {{backend, .input = &input}, given, title, steps, .days = days};
    code = has_steps ? write_page(&page, &heap) : FAIL(EXIT_TOO_BIG, "out of memory");
    free(steps);
    lb_input_release(&input, &heap.allocator);
    return code;
}

static exit_code run_simulate(const arguments *given) {
    if (!given->output) return FAIL(EXIT_USAGE, "simulate needs a page to write: -o floor.html");
    bool from_stdin = given->operand && strcmp(given->operand, "-") == 0;
    if (given->operand && is_same_file(from_stdin ? "/dev/stdin" : given->operand, given->output))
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

const command SIMULATE_COMMAND = {"simulate",
                                  "FILE -o PAGE",
                                  "write a page that shows the floor day by day",
                                  HELP,
                                  run_simulate,
                                  .kind = PAGE,
                                  .puzzle = LB_DAY24};
