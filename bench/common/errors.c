/* Tells the user what went wrong, and what they may have meant. */
#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#include "common.h"

enum { LONGEST_NAME = 64 };

/* A file's name must not be able to move the cursor or start a new line. */
static void print_as_text(const char *text) {
    for (; *text; text++) fputc(iscntrl((unsigned char)*text) ? '?' : *text, stderr);
}

void complain(const char *pattern, ...) {
    char text[8192];
    va_list values;
    va_start(values, pattern);
    vsnprintf(text, sizeof text, pattern, values);
    va_end(values);
    fprintf(stderr, "%s: ", PROGRAM_NAME);
    print_as_text(text);
    fputc('\n', stderr);
}

void print_message(const char *file, const lb_message *message) {
    if (message->line == 0) {
        complain("%s: %s", file, message->text);
        return;
    }
    print_as_text(file);
    fprintf(stderr, ":%zu:%zu: %s\n", message->line, message->column, message->text);
}

exit_code exit_code_for(lb_status status) {
    switch (status) {
    case LB_OK: return EXIT_OK;
    case LB_BAD_INPUT: return EXIT_USAGE;
    case LB_OVER_LIMIT:
    case LB_NO_MEMORY: return EXIT_TOO_BIG;
    default: return EXIT_FAILED;
    }
}

static size_t edit_distance(const char *word, const char *name) {
    size_t length = strnlen(name, LONGEST_NAME), row[LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *word; word++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*word) != name[j - 1]);
            diagonal = row[j];
            row[j] = LB_MIN(replaced, LB_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

exit_code refuse_unknown(const char *kind, const char *word, const char *const *names,
                         size_t count) {
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        /* A part of a name, such as `avx2`, is nearer than any misspelling. */
        bool is_part = strlen(word) >= 3 && strstr(names[i], word);
        size_t distance = edit_distance(word, names[i]) + (is_part ? 0 : LONGEST_NAME);
        if (distance < least) nearest = names[i];
        least = LB_MIN(least, distance);
    }
    return FAIL(EXIT_USAGE, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
}
