/* layoutbench list. With --json it tells the runner all that it knows of the problems. */
#include <inttypes.h>

#include "cli.h"

static void print_workload(const char *before, const lb_workload *workload) {
    print_json_text(before, "name", workload->name);
    print_json_text(", ", "tier", workload->tier);
    print_json_text(", ", "shape", workload->shape);
    print_json_number("seed", workload->seed);
    print_json_number("last", workload->last);
    printf(", \"values\": [%" PRIu64 ", %" PRIu64 "]", workload->values[0], workload->values[1]);
    print_json_number("work", workload->work);
    print_json_flag("is_long", workload->is_long);
    print_json_flag("fits_in_cache", workload->fits_in_cache);
    print_json_number("max_memory", workload->max_memory);
    putchar('}');
}

static void print_workloads(const lb_workload *workloads) {
    fputs(", \"workloads\": [", stdout);
    const char *before = "\n    {";
    for (const lb_workload *each = workloads; each->name; each++) {
        print_workload(before, each);
        before = ",\n    {";
    }
    putchar(']');
}

static void print_peer(const lb_peer *peer) {
    print_json_text(", \"peer\": {", "name", peer->name);
    print_json_text(", ", "summary", peer->summary);
    print_json_text(", ", "command", peer->command);
    print_json_text(", ", "printer", peer->printer);
    putchar('}');
}

static void print_shapes(const lb_shape *shapes) {
    const char *before = ", \"shapes\": {";
    for (const lb_shape *each = shapes; each->name; each++) {
        print_json_text(before, each->name, each->summary);
        before = ", ";
    }
    putchar('}');
}

static void print_problem(const lb_problem *problem) {
    const char *work_unit = problem->work_unit ? problem->work_unit : problem->unit;
    uint64_t most_counted = problem->most_counted ? problem->most_counted : problem->parts[1];
    print_json_text(",\n   \"problem\": {", "name", problem->name);
    print_json_text(", ", "title", problem->title);
    print_json_text(", ", "subject", problem->subject);
    print_json_text(", ", "unit", problem->unit);
    print_json_text(", ", "work_unit", work_unit);
    print_json_text(", ", "work_printer", problem->work_printer);
    print_json_text(", ", "limit_name", problem->limit_name);
    printf(", \"parts\": [%" PRIu64 ", %" PRIu64 "]", problem->parts[0], problem->parts[1]);
    print_json_flag("is_one_line", problem->is_one_line);
    print_json_flag("has_reads", problem->print_reads);
    print_json_number("most_counted", most_counted);
    print_json_number("dimensions", problem->dimensions);
    if (problem->peer) print_peer(problem->peer);
    print_shapes(problem->shapes);
    print_workloads(problem->workloads);
    putchar('}');
}

static bool is_first_of_its_problem(size_t index) {
    lb_puzzle puzzle = lb_backend_at(index)->puzzle;
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (lb_backend_at(earlier)->puzzle == puzzle) return false;
    }
    return true;
}

/* Each problem is described once, with the first of its back ends. */
static void print_json(size_t index) {
    const lb_backend *backend = lb_backend_at(index);
    const lb_problem *problem = lb_problem_of(backend->puzzle);
    const char *family = backend->family ? backend->family : backend->name;
    bool uses_avx512 = (backend->traits & LB_USES_AVX512) || (backend->needs & LB_AVX512);

    if (index > 0) putchar(',');
    print_json_text("\n  {", "puzzle", problem->name);
    print_json_text(", ", "name", backend->name);
    print_json_flag("available", !lb_backend_skipped(backend));
    print_json_flag("threaded", backend->threads_used);
    print_json_text(", ", "skipped", lb_backend_skipped(backend));
    print_json_text(", ", "summary", backend->summary);
    print_json_text(", ", "builds_on", backend->builds_on);
    print_json_text(", ", "change", backend->change);
    print_json_text(", ", "family", family);
    print_json_flag("prefetches", backend->traits & LB_PREFETCHES);
    print_json_flag("uses_avx512", uses_avx512);
    print_json_flag("shows_pages", backend->traits & LB_SHOWS_PAGES);
    print_json_flag("delegates", backend->traits & LB_DELEGATES);
    print_json_number("preference", backend->preference);
    print_json_number("colour", backend->colour);
    if (is_first_of_its_problem(index)) print_problem(problem);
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
    if (given->format) {
        putchar('[');
        for (size_t i = 0; i < lb_backend_count(); i++) print_json(i);
        puts("\n]");
    } else {
        for (size_t i = 0; i < lb_backend_count(); i++) print_line(i);
    }
    return EXIT_OK;
}

static const char HELP[] = "Shows the back ends, and why any can't run here.\n\n"
                           "  --json              as an array of objects\n";

const command LIST_COMMAND = {
    .name = "list",
    .operands = "",
    .summary = "show the back ends",
    .options = HELP,
    .run = run_list,
    .kind = LIST,
};
