/* Reads bytes as characters, so that the parsers never see how a file was saved.
 *
 * Every encoding becomes code points, every line ending '\n', every kind of space ' ', every kind
 * of quote '"', every capital a small letter, and comments vanish. Nothing is allocated, and a
 * copy of the struct is a bookmark.
 */
#pragma once

#include "support/message.h"

enum { LB_END = -1 };

typedef struct lb_text {
    const unsigned char *next, *end;
    enum { LB_UTF8, LB_UTF16_LITTLE, LB_UTF16_BIG } encoding;
    int32_t current; /* or LB_END */
    int32_t written; /* `current` as it stands in the file */
    lb_place place;  /* of `current` */
} lb_text;

lb_text lb_text_open(const char *bytes, size_t length);
void lb_text_advance_generally(lb_text *text);

/* Refuses the current character, saying what was `expected` in its place. */
lb_status lb_text_unexpected(const lb_text *text, const char *expected, lb_message *message);

static inline bool lb_is_line_end(int32_t c) {
    return c == '\n' || c == LB_END;
}

static inline bool lb_is_digit(int32_t c) {
    return c >= '0' && c <= '9';
}

static inline bool lb_is_letter(int32_t c) {
    return c >= 'a' && c <= 'z';
}

static inline bool lb_is_control(int32_t c) {
    return (c >= 0 && c < ' ' && c != '\n') || c == 0x7f;
}

/* Most characters are a small letter or a digit within a line, and need no more than this. */
static inline void lb_text_advance(lb_text *text) {
    bool in_line = text->encoding == LB_UTF8 && text->next != text->end && text->current != '\n';
    if (in_line && (lb_is_letter(*text->next) || lb_is_digit(*text->next))) {
        text->current = text->written = *text->next++;
        text->place.column++;
    } else {
        lb_text_advance_generally(text);
    }
}
