/* Tells the user what went wrong, and what they may have meant. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common.h"
#include "core/cpu.h"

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

/* The fewest letters to add, drop, change or swap with the next. */
static size_t edit_distance(const char *word, size_t word_length, const char *name, size_t length) {
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= word_length; i++) {
        for (size_t j = 0; j <= length; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0) {
                size_t changed =
                    edits[i - 1][j - 1] + (strncasecmp(word + i - 1, name + j - 1, 1) != 0);
                least = LB_MIN(changed, LB_MIN(edits[i - 1][j], edits[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && word[i - 1] == name[j - 2] && word[i - 2] == name[j - 1])
                least = LB_MIN(least, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[word_length][length];
}

/* SIZE_MAX unless the word is a part of the name, such as `avx2`, which is nearest, or a
 * misspelling with at most one edit in three letters. */
static size_t remoteness(const char *word, const char *name) {
    word += strspn(word, "-");
    name += strspn(name, "-");
    size_t word_length = strnlen(word, LONGEST_NAME), length = strnlen(name, LONGEST_NAME);
    size_t edits = edit_distance(word, word_length, name, length);
    if (word_length >= 3 && strstr(name, word)) return edits;
    return 3 * edits <= LB_MAX(word_length, length) ? LONGEST_NAME + edits : SIZE_MAX;
}

exit_code refuse_unknown(const char *kind, const char *word, const char *const *names,
                         size_t count) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    char all[4096] = "";
    for (size_t i = 0; i < count; i++) {
        size_t distance = remoteness(word, names[i]), used = strlen(all);
        if (distance < least) nearest = names[i];
        least = LB_MIN(least, distance);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "; choose from ", names[i]);
    }
    if (!nearest) return FAIL(EXIT_USAGE, "unknown %s '%s'%s", kind, word, all);
    return FAIL(EXIT_USAGE, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
}

const lb_problem *find_problem(const char *name) {
    const char *names[64];
    size_t count = 0;
    for (; lb_problems[count] && count < LB_COUNT(names); count++) {
        names[count] = lb_problems[count]->name;
        if (strcmp(name, names[count]) == 0) return lb_problems[count];
    }
    refuse_unknown("puzzle", name, names, count);
    return NULL;
}

exit_code check_environment(void) {
    const char *level = getenv(LB_ISA_VARIABLE);
    if (!level || !*level) return EXIT_OK;
    for (size_t i = 0; i < LB_ISA_COUNT; i++) {
        if (strcmp(level, LB_ISA_NAMES[i]) == 0) return EXIT_OK;
    }
    return refuse_unknown(LB_ISA_VARIABLE, level, LB_ISA_NAMES, LB_ISA_COUNT);
}
