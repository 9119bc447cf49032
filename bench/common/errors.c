/* Tells the user what went wrong, and what they may have meant. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common.h"
#include "core/cpu.h"

enum { LONGEST_NAME = 64, MAX_PROBLEMS = 64 };

/* These decide whether a mistyped word is near enough to a name for that name to be suggested. */
enum { SHORTEST_PART = 3, LETTERS_PER_EDIT = 3 };

/* A file's name must not be able to move the cursor or start a new line. */
static void print_as_text(const char *text) {
    for (; *text; text++) {
        bool is_control = iscntrl((unsigned char)*text);
        fputc(is_control ? '?' : *text, stderr);
    }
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

/* Counts the fewest edits that turn the word into the name. An edit adds, drops or changes a
 * letter, or swaps two neighbours. */
static size_t edit_distance(const char *word, size_t word_length, const char *name,
                            size_t name_length) {
    /* edits[i][j] is the answer for the first i letters of the word and the first j of the name. */
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= word_length; i++) edits[i][0] = (uint8_t)i;
    for (size_t j = 0; j <= name_length; j++) edits[0][j] = (uint8_t)j;

    for (size_t i = 1; i <= word_length; i++) {
        for (size_t j = 1; j <= name_length; j++) {
            size_t by_adding = edits[i][j - 1] + 1U;
            size_t by_dropping = edits[i - 1][j] + 1U;
            size_t by_changing = edits[i - 1][j - 1];
            if (strncasecmp(&word[i - 1], &name[j - 1], 1) != 0) by_changing++;
            size_t least = LB_MIN(by_changing, LB_MIN(by_adding, by_dropping));

            bool is_swap =
                i > 1 && j > 1 && word[i - 1] == name[j - 2] && word[i - 2] == name[j - 1];
            if (is_swap) least = LB_MIN(least, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[word_length][name_length];
}

/* Says how far a word is from a name. A part of the name, such as `avx2`, is always nearer than a
 * misspelling of it. Any other word gets SIZE_MAX. */
static size_t remoteness(const char *word, const char *name) {
    word += strspn(word, "-");
    name += strspn(name, "-");
    size_t word_length = strnlen(word, LONGEST_NAME);
    size_t name_length = strnlen(name, LONGEST_NAME);
    size_t edits = edit_distance(word, word_length, name, name_length);

    bool is_part = word_length >= SHORTEST_PART && strstr(name, word);
    if (is_part) return edits;
    bool is_misspelling = edits * LETTERS_PER_EDIT <= LB_MAX(word_length, name_length);
    if (is_misspelling) return LONGEST_NAME + edits;
    return SIZE_MAX;
}

/* Returns NULL if no name is near. */
static const char *nearest_name(const char *word, const char *const *names, size_t count) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t distance = remoteness(word, names[i]);
        if (distance < least) {
            nearest = names[i];
            least = distance;
        }
    }
    return nearest;
}

exit_code refuse_unknown(const char *kind, const char *word, const char *const *names,
                         size_t count) {
    const char *nearest = nearest_name(word, names, count);
    if (nearest)
        return FAIL(EXIT_USAGE, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);

    char choices[4096] = "";
    for (size_t i = 0; i < count; i++) {
        const char *before = i == 0 ? "; choose from " : ", ";
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", before, names[i]);
    }
    return FAIL(EXIT_USAGE, "unknown %s '%s'%s", kind, word, choices);
}

const lb_problem *find_problem(const char *name) {
    const char *names[MAX_PROBLEMS];
    size_t count = 0;
    for (const lb_problem *const *each = lb_problems; *each && count < MAX_PROBLEMS; each++) {
        const lb_problem *problem = *each;
        if (strcmp(name, problem->name) == 0) return problem;
        names[count++] = problem->name;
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
