/* layoutbench simulate */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fallback.h"
#include "parse/parse.h"
#include "replace.h"
#include "simulator.h"
#include "support/message.h"

enum { DEFAULT_DAYS = 100 };

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* The text is already known to be valid, and its decoded copy to fit the budget. */
static char *steps_of(const source *read) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    char *steps = malloc(read->length + 2);
    if (steps && lb_parse_steps(read->text, read->length, &heap.allocator, steps)) return steps;
    free(steps);
    return NULL;
}

/* A pipe can't take back what it was given, and a page held in memory would pass the budget. So the
 * page is first written to nowhere. That also finds a back end that fits, if `auto` may change it.
 */
static lb_status rehearse(simulation *page, lb_heap *heap, bool is_auto, lb_message *message) {
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere) return LB_FAIL(LB_FAILED, message, LB_NOWHERE, "/dev/null: %s", strerror(errno));
    lb_status status = simulator_write(page, nowhere, message);

    lb_options options = {sizeof options, 0, 1};
    fallbacks others = fallbacks_after(page->backend, page->input, &options, heap->budget);
    lb_message first_message = *message;
    uint64_t first_wanted = heap->wanted;
    while (is_auto && status == LB_NO_MEMORY && (page->backend = next_fallback(&others, heap)))
        status = simulator_write(page, nowhere, message);
    if (status == LB_NO_MEMORY) *message = first_message, heap->wanted = first_wanted;
    fclose(nowhere);
    return status;
}

static exit_code write_page(simulation *page, lb_heap *heap, bool is_auto, const char *path) {
    replacement output;
    exit_code code = replacement_open(path, &output);
    if (code != EXIT_OK) return code;
    lb_message message;
    lb_status status = rehearse(page, heap, is_auto, &message);
    if (status == LB_OK) status = simulator_write(page, output.file, &message);
    if (status == LB_NO_MEMORY) {
        complain("%s: it needs at least %s, and the memory budget is %s", message.text,
                 describe_size(heap->wanted).text, describe_size(heap->budget).text);
    } else if (status != LB_OK && !ferror(output.file)) {
        /* A failed write is reported, with its cause, when the file is closed. */
        complain("%s", message.text);
    }
    return replacement_close(&output, exit_code_for(status));
}

static exit_code simulate_source(const arguments *given, const source *read,
                                 const lb_backend *backend) {
    lb_heap heap = lb_heap_make(memory_budget(given), LB_PAGES_AUTO);
    lb_input input;
    exit_code code = parse_source(LB_DAY24, read, &heap, &input, true);
    if (code != EXIT_OK) return code;

    lb_options options = {sizeof options, given->has_last ? given->last : DEFAULT_DAYS, 1};
    const char *slash = strrchr(read->name, '/');
    char *steps = steps_of(read);
    simulation page = {
        .title = slash ? slash + 1 : read->name,
        .input = &input,
        .steps = steps,
        .days = options.last,
        .backend = backend ? backend : lb_backend_choose(&input, &options, heap.budget - heap.held),
        .memory = &heap.allocator,
    };
    code = steps ? write_page(&page, &heap, !backend, given->output)
                 : FAIL(EXIT_TOO_BIG, "out of memory");
    free(steps);
    lb_input_release(&input, &heap.allocator);
    return code;
}

exit_code run_simulate(const arguments *given) {
    if (!given->output) return FAIL(EXIT_USAGE, "simulate needs a page to write: -o floor.html");
    bool from_stdin = given->operand && strcmp(given->operand, "-") == 0;
    if (given->operand && is_same_file(from_stdin ? "/dev/stdin" : given->operand, given->output))
        return FAIL(EXIT_USAGE, "%s: the page would replace its own input", given->output);
    if (given->backend && strcmp(given->backend, "all") == 0)
        return FAIL(EXIT_USAGE, "simulate takes one back end, not all");

    const lb_backend *backend = NULL;
    source read = {0};
    exit_code code = EXIT_OK;
    if (given->backend) code = find_backend(LB_DAY24, given->backend, &backend);
    if (code == EXIT_OK) code = read_source(given, &read);
    if (code == EXIT_OK) code = simulate_source(given, &read, backend);
    free(read.text);
    return code;
}
