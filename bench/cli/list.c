/* layoutbench list */
#include "cli.h"

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void print_text(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    write_json_string(stdout, text ? text : "");
}

static void print_json(const lb_backend *backend, bool is_first) {
    const char *skipped = lb_backend_skipped(backend);
    printf("%s\n  {\"puzzle\": \"day%d\", \"name\": \"%s\", \"available\": %s, \"threaded\": %s, "
           "\"skipped\": ",
           is_first ? "" : ",", (int)backend->puzzle, backend->name, json_bool(!skipped),
           json_bool(backend->threads_used));
    write_json_string(stdout, skipped ? skipped : "");
    print_text("summary", backend->summary);
    print_text("builds_on", backend->builds_on);
    print_text("change", backend->change);
    print_text("family", backend->family ? backend->family : backend->name);
    printf(", \"prefetches\": %s, \"shows_pages\": %s, \"delegates\": %s",
           json_bool(backend->traits & LB_PREFETCHES), json_bool(backend->traits & LB_SHOWS_PAGES),
           json_bool(backend->traits & LB_DELEGATES));
    printf(", \"preference\": %u, \"colour\": %u}", (unsigned)backend->preference,
           (unsigned)backend->colour);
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
