#include "parse/text.h"

#include <string.h>

enum { REPLACEMENT = 0xfffd, DOS_END_OF_FILE = 0x1a };

static int32_t read_utf16(lb_text *text) {
    const unsigned char *unit = text->next;
    if (text->end - unit < 2) {
        text->next = text->end;
        /* A shell that appends a newline to UTF-16 adds a single byte. */
        return unit[0] == '\n' ? '\n' : REPLACEMENT;
    }
    text->next += 2;
    return text->encoding == LB_UTF16_LITTLE ? unit[0] | unit[1] << 8 : unit[0] << 8 | unit[1];
}

/* A byte that is not valid UTF-8 is read as Latin-1, which is how old editors save. */
static int32_t read_utf8(lb_text *text) {
    int32_t first = *text->next++;
    if (first < 0xc2 || first > 0xf4) return first;
    int more = 1 + (first >= 0xe0) + (first >= 0xf0);
    if (text->end - text->next < more) return first;

    int32_t c = first & (0x3f >> more);
    for (int i = 0; i < more; i++) {
        if ((text->next[i] & 0xc0) != 0x80) return first;
        c = c << 6 | (text->next[i] & 0x3f);
    }
    if (c < 0x80) return first;
    text->next += more;
    return c;
}

static int32_t read_character(lb_text *text) {
    if (text->next == text->end) return LB_END;
    return text->encoding == LB_UTF8 ? read_utf8(text) : read_utf16(text);
}

static int32_t simplify(int32_t c) {
    if (c >= 'A' && c <= 'Z') return c - 'A' + 'a';
    if (c >= 0x2000 && c <= 0x200b) return ' '; /* en space to zero-width space */
    if (c >= 0x2018 && c <= 0x201e) return '"'; /* curly quotes */
    switch (c) {
    case '\r':
    case 0x2028: /* line separator */
    case 0x2029: /* paragraph separator */ return '\n';
    case '\t':
    case '\v':
    case '\f':
    case 0xa0:   /* no-break space */
    case 0x202f: /* narrow no-break space */
    case 0x3000: /* ideographic space */
    case 0xfeff: /* byte order mark, also where two files were joined */ return ' ';
    case '`':
    case '\'': return '"';
    case 0x2212: /* minus sign */ return '-';
    default: return c;
    }
}

static bool comes_next(lb_text text, const char *word) {
    for (; *word; word++) {
        if (read_character(&text) != *word) return false;
    }
    return true;
}

/* A Markdown code fence counts as a comment. A spreadsheet's error value does not: it stands where
 * data was lost. */
static bool starts_comment(const lb_text *text, int32_t c) {
    static const char *const errors[] = {"N/A",   "REF!", "VALUE!", "DIV/0!",
                                         "NAME?", "NUM!", "NULL!"};
    if (c != '#') return c == '`' && comes_next(*text, "``");
    for (size_t i = 0; i < LB_COUNT(errors); i++) {
        if (comes_next(*text, errors[i])) return false;
    }
    return true;
}

void lb_text_advance_generally(lb_text *text) {
    int32_t c = read_character(text);
    if (c == '\n' && text->written == '\r') c = read_character(text);
    if (c == DOS_END_OF_FILE && text->next == text->end) c = LB_END;
    if (starts_comment(text, c)) {
        while (!lb_is_line_end(simplify(c)) && c != '\0') c = read_character(text);
    }

    if (text->current == '\n') text->place = (lb_place){text->place.line + 1, 0};
    text->place.column++;
    text->written = c;
    text->current = simplify(c);
}

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* Without a byte order mark, UTF-16 shows as a zero in every other byte. */
static bool has_zero_in_every_other_byte(const char *bytes, size_t length, size_t parity) {
    for (size_t i = 0; i < LB_MIN(length, 8); i++) {
        if ((bytes[i] == 0) != (i % 2 == parity)) return false;
    }
    return length >= 2;
}

lb_text lb_text_open(const char *bytes, size_t length) {
    if (length == 0) bytes = "";
    const unsigned char *start = (const unsigned char *)bytes;
    lb_text text = {.next = start, .end = start + length, .current = '\n'};

    if (starts_with(bytes, length, "\xff\xfe") || has_zero_in_every_other_byte(bytes, length, 1))
        text.encoding = LB_UTF16_LITTLE;
    if (starts_with(bytes, length, "\xfe\xff") || has_zero_in_every_other_byte(bytes, length, 0))
        text.encoding = LB_UTF16_BIG;

    lb_text after_mark = text;
    if (read_character(&after_mark) == 0xfeff) text = after_mark;
    lb_text_advance(&text);
    return text;
}

lb_status lb_text_unexpected(const lb_text *text, const char *expected, lb_message *message) {
    if (lb_is_line_end(text->current))
        return LB_REFUSE(message, text->place, "expected %s, but the line ends", expected);
    if (text->current == '#')
        return LB_REFUSE(message, text->place, "expected %s, not a spreadsheet's error value",
                         expected);
    if (text->current == ' ')
        return LB_REFUSE(message, text->place, "expected %s, not a space", expected);
    if (lb_is_control(text->current))
        return LB_REFUSE(message, text->place, "binary data (byte 0x%02x) where text was expected",
                         (unsigned)text->current);
    if (text->written < 0x7f)
        return LB_REFUSE(message, text->place, "expected %s, not '%c'", expected, text->written);
    return LB_REFUSE(message, text->place, "expected %s, not the character U+%04X", expected,
                     (unsigned)text->written);
}
