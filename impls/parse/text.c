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

/* A spreadsheet's error value stands where data was lost, so it is no comment. It is `#N/A`,
 * capitals like `#REF!` or `#NAME?`, or the `###` of a column that was too narrow. */
static bool is_error_value(lb_text after_hash) {
    if (comes_next(after_hash, "N/A")) return true;
    bool after_comma = after_hash.current == ',' || after_hash.current == ';';
    size_t hashes = 0, capitals = 0;
    int32_t c = read_character(&after_hash);
    for (; c == '#'; c = read_character(&after_hash)) hashes++;
    if (hashes) return after_comma && (c == ',' || c == ';');
    for (; (c >= 'A' && c <= 'Z') || c == '/' || c == '0'; c = read_character(&after_hash))
        capitals++;
    return capitals >= 3 && (c == '!' || c == '?');
}

/* Gives the character that ends the line. */
static int32_t skip_line(lb_text *text) {
    int32_t c = read_character(text);
    while (c > 0 && simplify(c) != '\n') c = read_character(text);
    return c;
}

/* Whether the rest of a fence's line only names a language, as in "```text". It may be data if it
 * has a digit, opens a list or has a word that is mostly the letters of steps. */
static bool names_language(lb_text text) {
    if (comes_next(text, "none")) text.next += 4;
    size_t letters = 0, step_letters = 0;
    for (;;) {
        int32_t c = simplify(read_character(&text));
        if (lb_is_letter(c)) {
            letters++;
            step_letters += lb_is_step_letter(c);
            continue;
        }
        if (3 * step_letters > 2 * letters || lb_is_digit(c) || c == '[') return false;
        if (lb_is_line_end(c) || c == '#') return true;
        letters = step_letters = 0;
    }
}

static bool letter_follows(lb_text text) {
    int32_t c = simplify(read_character(&text));
    if (c == ' ' || c == '{') c = simplify(read_character(&text));
    return lb_is_letter(c) || c == '.';
}

/* Gives the character that stands for a fence, whose first backtick has been read. */
static int32_t read_fence(lb_text *text) {
    bool opens = !text->open_fence.line;
    text->open_fence = opens ? text->place : LB_NOWHERE;
    for (; lb_text_peek(text) == '`'; text->next++) text->place.column++;
    return opens && letter_follows(*text) && names_language(*text) ? skip_line(text) : ' ';
}

void lb_text_advance_generally(lb_text *text) {
    if (text->current == '\n') text->place = (lb_place){text->place.line + 1, 0};
    text->place.column++;

    int32_t c = read_character(text);
    if (c == '\n' && text->written == '\r') c = read_character(text);
    if (c == DOS_END_OF_FILE && lb_text_peek(text) == LB_END) c = LB_END;
    if (c == '#' && !is_error_value(*text)) c = skip_line(text);
    if (c == '`' && comes_next(*text, "``")) c = read_fence(text);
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
