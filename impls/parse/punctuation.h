/* What stands around the values of either puzzle: separators, quotes and brackets.
 *
 * None of it is mere filler. A wrapper without its partner shows that the input was cut, two
 * separators in a row that a value was lost, and a change of separator that two lists were joined.
 */
#pragma once

#include "parse/text.h"

enum { LB_MAX_BRACKETS = 8 };

/* A gap that holds several kinds is of the last kind listed here. */
typedef enum lb_separator { LB_JOINED, LB_SPACE, LB_TAB, LB_COMMA, LB_SEMICOLON } lb_separator;

/* What lies between two values. The reader clears it after each value. */
typedef struct lb_gap {
    lb_separator separator;
    size_t commas, tabs; /* since the list or the line began; semicolons count as commas */
    size_t quotes;
    lb_place second_comma, empty_cell;
    bool line_break, break_outside_brackets;
    int32_t first_bracket, last_bracket;
} lb_gap;

typedef struct lb_punctuation {
    lb_gap gap;
    bool has_value, has_quote;
    lb_place cell;      /* the open quote that stands directly before a value */
    lb_place quotes[3]; /* the open double quote, single quote and backtick */
    size_t depth;
    struct {
        int32_t closer;
        lb_place place;
    } brackets[LB_MAX_BRACKETS];
} lb_punctuation;

static inline bool lb_is_opening_bracket(int32_t c) {
    return c == '[' || c == '(' || c == '{';
}

static inline bool lb_is_closing_bracket(int32_t c) {
    return c == ']' || c == ')' || c == '}';
}

/* Whether the next value is inside the same pair of quotes as the last one. */
static inline bool lb_in_same_cell(const lb_punctuation *seen) {
    return seen->has_value && seen->cell.line && !seen->gap.quotes;
}

static inline void lb_after_value(lb_punctuation *seen) {
    seen->gap = (lb_gap){0};
    seen->has_value = true;
}

/* Takes the current character, or refuses it and says that `expected` belongs there. */
lb_status lb_read_punctuation(lb_punctuation *seen, lb_text *text, const char *expected,
                              lb_message *message);

/* Refuses a gap that does not lead from one `value` to the very next. */
lb_status lb_check_gap(const lb_gap *gap, lb_place place, const char *value, lb_message *message);

/* At the end of the text, refuses any bracket, quote or code fence that is still open. */
lb_status lb_check_closed(const lb_punctuation *seen, const lb_text *text, lb_message *message);
