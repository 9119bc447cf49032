#include "parse/text.h"

enum { DOS_END_OF_FILE = 0x1a };

static int32_t read_character(lb_text *text) {
    int32_t c = lb_text_peek(text);
    text->next += c != LB_END;
    return c;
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
    if (c == DOS_END_OF_FILE && lb_text_peek(text) == LB_END) c = LB_END;
    if (starts_comment(text, c)) {
        while (c > 0 && simplify(c) != '\n') c = read_character(text);
    }

    if (text->current == '\n') text->place = (lb_place){text->place.line + 1, 0};
    text->place.column++;
    text->written = c;
    text->current = simplify(c);
}

lb_text lb_text_open(const lb_characters *characters) {
    lb_text text = {.characters = characters, .current = '\n'};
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
    if (text->current == LB_UNDECODABLE)
        return LB_REFUSE(message, text->place, "this is not valid UTF-16; is the file cut short?");
    if (lb_is_control(text->current))
        return LB_REFUSE(message, text->place, "binary data (byte 0x%02x) where text was expected",
                         (unsigned)text->current);
    if (text->written < 0x7f)
        return LB_REFUSE(message, text->place, "expected %s, not '%c'", expected, text->written);
    return LB_REFUSE(message, text->place, "expected %s, not the character U+%04X", expected,
                     (unsigned)text->written);
}
