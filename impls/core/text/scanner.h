/* The one tokenizer. It finds each value of an input, and describes the gap that leads up to it.
 *
 * Nothing in a gap is mere filler. A quote or bracket without its partner shows that the input was
 * cut, an empty cell that a value was lost, and a change of separator that two lists were joined.
 *
 * The text is UTF-8, but all data is ASCII, so nothing is decoded. A reader takes a value's own
 * bytes from `at`. A copy of a scanner is a bookmark.
 */
#pragma once

#include "core/message.h"

enum { LB_MAX_WRAPPERS = 8, LB_SHORT_LINE = 120 };

/* A regular expression for a line that holds one of these words. */
#define LB_WORD(words) "(.*[^a-z])?(" words ")([^a-z]|$)"

/* A gap that holds several kinds is of the last kind listed here. */
typedef enum lb_separator { LB_JOINED, LB_SPACE, LB_TAB, LB_COMMA, LB_SEMICOLON } lb_separator;

typedef struct lb_gap {
    lb_separator separator;
    size_t line_breaks;
    size_t commas, tabs; /* since the line or list began; semicolons count as commas */
    size_t depth;        /* the quotes and brackets that are open all through the gap */
    bool in_list;        /* a bracket is among those */
    bool has_quote, opens_list, closes_list;
    const char *last_separator, *empty_cell;
} lb_gap;

typedef struct lb_scanner {
    const char *begin, *at, *end;
    const char *letters, *damaged; /* as in lb_problem */
    lb_message *message;
    lb_status status; /* the first failure stays, and ends the values */

    size_t values; /* found so far */
    lb_gap gap;    /* before the latest */

    size_t depth;
    struct lb_wrapper {
        const char *place;
        char closer;
        size_t values_before;
    } open[LB_MAX_WRAPPERS];
} lb_scanner;

/* Moves to the next value, past any title above the first. It gives false at the end of the text,
 * and after a failure. */
bool lb_next_value(lb_scanner *text);

/* Takes a whole number from 0 to 4294967295, or refuses what stands there. */
uint32_t lb_take_number(lb_scanner *text);

/* Moves past that many bytes of prose, but refuses a `#` straight before a digit among them. */
void lb_skip_words(lb_scanner *text, size_t length);

/* The byte that many places ahead, as a small letter if it is a capital, or 0 past the end. */
static inline char lb_peek(const lb_scanner *text, size_t ahead) {
    char c = ahead < (size_t)(text->end - text->at) ? text->at[ahead] : '\0';
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool lb_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool lb_is_letter(char c) {
    return c >= 'a' && c <= 'z';
}

/* messages.c. The first two give false, so that a refusal can be one `return`. */
bool lb_refuse(lb_scanner *text, const char *place, const char *format, ...) LB_PRINTF(3, 4);
bool lb_refuse_character(lb_scanner *text, const char *expected);
void lb_give_notice(lb_scanner *text, const char *notice);

/* words.c. Each looks at the rest of the line. */

/* How many bytes from `at` match a regular expression in small letters, or 0. */
size_t lb_match(const lb_scanner *text, const char *pattern);
/* Whether that many bytes are prose: not an error message, and with no number that may be data. */
bool lb_is_prose(const lb_scanner *text, size_t length);
bool lb_is_title(const lb_scanner *text);
bool lb_names_language(const lb_scanner *text);
/* What a refused file really is, such as a web page, or NULL. */
const char *lb_recognise(lb_scanner text);
