/* A place in an input's text, and what is known of the text before it.
 *
 * The text is UTF-8, but all data is ASCII, so nothing is decoded. A reader takes a value's own
 * bytes from `at`. A copy of a scanner is a bookmark.
 *
 * Each file of this folder uses only those above it:
 *
 *     cursor.h      the scanner's data
 *     messages.h    errors and notices, each with its place
 *     words.h       tells words from damaged data
 *     scanner.h     finds each value
 *     parse.h       turns bytes into text, and runs a problem's reader on it
 */
#pragma once

#include "core/message.h"

enum { LB_MAX_WRAPPERS = 8 };

/* A gap that holds several kinds is of the last kind listed here. */
typedef enum lb_separator { LB_JOINED, LB_SPACE, LB_TAB, LB_COMMA, LB_SEMICOLON } lb_separator;

/* All that stands between one value and the next. */
typedef struct lb_gap {
    lb_separator separator;
    size_t line_breaks;
    size_t commas, tabs; /* since the line or list began; semicolons count as commas */
    size_t depth;        /* the quotes and brackets that are open all through the gap */
    bool in_list;        /* a bracket is among those */
    bool has_quote;
    bool opens_list, closes_list;
    const char *last_separator;
    const char *empty_cell; /* the first, or NULL */
} lb_gap;

/* A quote, bracket or code fence that is open. */
typedef struct lb_wrapper {
    const char *place;
    char closer;
    size_t values_before;
} lb_wrapper;

typedef struct lb_scanner {
    const char *begin, *at, *end;
    const char *letters, *damaged; /* as in lb_problem */
    lb_message *message;
    lb_status status; /* the first failure stays, and ends the values */

    size_t values; /* found so far */
    lb_gap gap;    /* before the latest */

    size_t depth;
    lb_wrapper open[LB_MAX_WRAPPERS];
} lb_scanner;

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
