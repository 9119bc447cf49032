/* Reads the input that the command line names. */
#include <string.h>

#include "cli.h"

static bool looks_like_numbers(const char *text) {
    size_t length = strlen(text);
    return length > 0 && strspn(text, "0123456789, ") == length;
}

static exit_code read_start(const char *list, source *read) {
    *read = (source){.name = "--start", .text = strdup(list), .length = strlen(list)};
    if (!read->text) return FAIL(EXIT_TOO_BIG, "out of memory");
    return EXIT_OK;
}

exit_code read_source(const arguments *given, source *read) {
    const char *path = given->operand;
    *read = (source){.name = path};
    if (given->start && path)
        return FAIL(EXIT_USAGE,
                    "give a file or --start, not both ('%s' was read as a file; quote "
                    "a list that has spaces)",
                    path);
    if (given->start) return read_start(given->start, read);

    bool takes_start = given->problem->is_one_line;
    if (!path)
        return FAIL(EXIT_USAGE, "%s needs an input: a file, or - for standard input%s",
                    given->command->name, takes_start ? ", or --start 0,3,6" : "");
    if (strcmp(path, "-") == 0) return read_standard_input(read);

    const char *hint = "";
    if (takes_start && looks_like_numbers(path)) hint = "; give numbers with --start";
    return read_file(path, hint, read);
}
