/* Simplifies characters, so that the parsers never see how a file was typed.
 *
 * Every line ending becomes '\n', every kind of space ' ', every kind of quote '"', every capital a
 * small letter. Comments vanish, and a Markdown code fence is a space. Nothing is allocated, and a
 * copy of the struct is a bookmark.
 */
#pragma once

#include "parse/decode.h"

enum { LB_END = -1 };

typedef struct lb_text {
    const lb_characters *characters;
    size_t next;
    int32_t current; /* or LB_END */
    int32_t written; /* `current` as it stands in the file */
    lb_place place;  /* of `current` */
    lb_place open_fence;
} lb_text;

lb_text lb_text_open(const lb_characters *characters);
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

static inline bool lb_is_step_letter(int32_t c) {
    return c == 'e' || c == 'n' || c == 's' || c == 'w';
}

static inline bool lb_is_control(int32_t c) {
    return (c >= 0 && c < ' ' && c != '\n') || c == 0x7f || c == LB_UNDECODABLE;
}

/* The character after `current`, as it stands in the file. */
static inline int32_t lb_text_peek(const lb_text *text) {
    const lb_characters *all = text->characters;
    if (text->next == all->count) return LB_END;
    return all->code_points ? all->code_points[text->next] : all->ascii[text->next];
}

/* Most characters are a small letter or a digit within a line, and need no more than this. */
static inline void lb_text_advance(lb_text *text) {
    int32_t c = lb_text_peek(text);
    if (text->current != '\n' && (lb_is_letter(c) || lb_is_digit(c))) {
        text->current = text->written = c;
        text->next++;
        text->place.column++;
    } else {
        lb_text_advance_generally(text);
    }
}
