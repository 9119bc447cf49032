/* layoutbench list. With --json it tells the runner all that it knows of the problems. */
#include <inttypes.h>

#include "cli.h"

static void print_flag(const char *key, bool value) {
    printf(", \"%s\": %s", key, value ? "true" : "false");
}

static void print_number(const char *key, uint64_t value) {
    printf(", \"%s\": %" PRIu64, key, value);
}

static void print_workload(const lb_problem *problem, const lb_workload *workload) {
    print_json_text(workload == problem->workloads ? "\n    {" : ",\n    {", "name",
                    workload->name);
    print_json_text(", ", "tier", workload->tier);
    print_json_text(", ", "shape", workload->shape);
    print_number("seed", workload->seed);
    print_number("last", workload->last);
    printf(", \"values\": [%" PRIu64 ", %" PRIu64 "]", workload->values[0], workload->values[1]);
    print_number("work", workload->work);
    print_flag("is_long", workload->is_long);
    print_number("max_memory", workload->max_memory);
    putchar('}');
}

static void print_problem(const lb_problem *problem) {
    print_json_text(",\n   \"problem\": {", "name", problem->name);
    print_json_text(", ", "title", problem->title);
    print_json_text(", ", "subject", problem->subject);
    print_json_text(", ", "unit", problem->unit);
    print_json_text(", ", "work_unit", problem->work_unit ? problem->work_unit : problem->unit);
    print_json_text(", ", "work_printer", problem->work_printer);
    print_json_text(", ", "limit_name", problem->limit_name);
    printf(", \"parts\": [%" PRIu64 ", %" PRIu64 "]", problem->parts[0], problem->parts[1]);
    print_flag("is_one_line", problem->is_one_line);
    print_flag("has_reads", problem->print_reads);
    print_number("most_counted", problem->most_counted ? problem->most_counted : problem->parts[1]);
    print_number("dimensions", problem->dimensions);
    if (problem->peer) {
        print_json_text(", \"peer\": {", "name", problem->peer->name);
        print_json_text(", ", "summary", problem->peer->summary);
        print_json_text(", ", "command", problem->peer->command);
        print_json_text(", ", "printer", problem->peer->printer);
        putchar('}');
    }
    for (const lb_shape *each = problem->shapes; each->name; each++)
        print_json_text(each == problem->shapes ? ", \"shapes\": {" : ", ", each->name,
                        each->summary);
    fputs("}, \"workloads\": [", stdout);
    for (const lb_workload *each = problem->workloads; each->name; each++)
        print_workload(problem, each);
    fputs("]}", stdout);
}

/* Each problem is described once, with the first of its back ends. */
static void print_json(size_t index) {
    const lb_backend *backend = lb_backend_at(index);
    const lb_problem *problem = lb_problem_of(backend->puzzle);
    print_json_text(index ? ",\n  {" : "\n  {", "puzzle", problem->name);
    print_json_text(", ", "name", backend->name);
    print_flag("available", !lb_backend_skipped(backend));
    print_flag("threaded", backend->threads_used);
    print_json_text(", ", "skipped", lb_backend_skipped(backend));
    print_json_text(", ", "summary", backend->summary);
    print_json_text(", ", "builds_on", backend->builds_on);
    print_json_text(", ", "change", backend->change);
    print_json_text(", ", "family", backend->family ? backend->family : backend->name);
    print_flag("prefetches", backend->traits & LB_PREFETCHES);
    print_flag("uses_avx512", (backend->traits & LB_USES_AVX512) || (backend->needs & LB_AVX512));
    print_flag("shows_pages", backend->traits & LB_SHOWS_PAGES);
    print_flag("delegates", backend->traits & LB_DELEGATES);
    print_number("preference", backend->preference);
    print_number("colour", backend->colour);

    size_t first = 0;
    while (lb_backend_at(first)->puzzle != backend->puzzle) first++;
    if (first == index) print_problem(problem);
    putchar('}');
}

static void print_line(size_t index) {
    const lb_backend *backend = lb_backend_at(index);
    const char *skipped = lb_backend_skipped(backend);
    printf("%s  %-14s %s", lb_problem_of(backend->puzzle)->name, backend->name, backend->summary);
    if (skipped) printf(" (skipped: %s)", skipped);
    putchar('\n');
}

static exit_code run_list(const arguments *given) {
    if (given->format) putchar('[');
    for (size_t i = 0; i < lb_backend_count(); i++) (given->format ? print_json : print_line)(i);
    if (given->format) puts("\n]");
    return EXIT_OK;
}

static const char HELP[] = "Shows the back ends, and why any can't run here.\n\n"
                           "  --json              as an array of objects\n";

const command LIST_COMMAND = {"list", "", "show the back ends", HELP, run_list, .kind = LIST};
