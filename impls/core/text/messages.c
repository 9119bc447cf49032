#include "core/text/messages.h"

#include <stdarg.h>
#include <stdio.h>

/* A line ends with LF, CRLF or CR alone. In CRLF it is the LF that counts. */
static bool ends_line(const lb_scanner *text, const char *at) {
    if (*at != '\r') return *at == '\n';
    return at + 1 == text->end || at[1] != '\n';
}

/* In UTF-8, every byte of a character but the first has the form 10xxxxxx. */
static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static lb_place place_of(const lb_scanner *text, const char *byte) {
    lb_place place = {.line = 1, .column = 1};
    for (const char *at = text->begin; at < byte; at++) {
        if (ends_line(text, at)) {
            place.line++;
            place.column = 1;
        } else if (starts_character(*at)) {
            place.column++;
        }
    }
    return place;
}

bool lb_refuse(lb_scanner *text, const char *place, const char *format, ...) {
    if (text->status != LB_OK) return false;
    char cause[sizeof text->message->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    text->status = LB_REFUSE(text->message, place_of(text, place), "%s", cause);
    return false;
}

bool lb_refuse_character(lb_scanner *text, const char *expected) {
    unsigned char c = text->at < text->end ? (unsigned char)*text->at : '\n';
    if (c == '\n' || c == '\r')
        return lb_refuse(text, text->at, "expected %s, but the line ends", expected);
    if (c == ' ') return lb_refuse(text, text->at, "expected %s, not a space", expected);
    if (c > ' ' && c <= '~') return lb_refuse(text, text->at, "expected %s, not '%c'", expected, c);
    const char *kind = c > '~' ? "a character outside ASCII" : "binary data";
    return lb_refuse(text, text->at,
                     "expected %s, not %s (byte 0x%02x); remove it, or save the file as UTF-8",
                     expected, kind, c);
}

void lb_give_notice(lb_scanner *text, const char *notice) {
    if (text->status == LB_OK)
        lb_message_write(text->message, place_of(text, text->at), "%s", notice);
}
