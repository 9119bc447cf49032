/* layoutbench list */
#include "cli.h"

static void print_json(const lb_backend *backend, bool is_first) {
    const char *skipped = lb_backend_skipped(backend);
    printf("%s\n  {\"puzzle\": \"day%d\", \"name\": \"%s\", \"available\": %s, \"threaded\": %s, "
           "\"skipped\": ",
           is_first ? "" : ",", (int)backend->puzzle, backend->name, skipped ? "false" : "true",
           backend->threads_used ? "true" : "false");
    write_json_string(stdout, skipped ? skipped : "");
    fputs(", \"summary\": ", stdout);
    write_json_string(stdout, backend->summary);
    putchar('}');
}

static void print_line(const lb_backend *backend) {
    const char *skipped = lb_backend_skipped(backend);
    printf("day%d  %-14s %s", (int)backend->puzzle, backend->name, backend->summary);
    if (skipped) printf(" (skipped: %s)", skipped);
    putchar('\n');
}

exit_code run_list(const arguments *given) {
    if (given->format == JSON) putchar('[');
    for (size_t i = 0; i < lb_backend_count(); i++) {
        if (given->format == JSON) {
            print_json(lb_backend_at(i), i == 0);
        } else {
            print_line(lb_backend_at(i));
        }
    }
    if (given->format == JSON) puts("\n]");
    return EXIT_OK;
}
