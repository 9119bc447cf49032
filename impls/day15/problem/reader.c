/* Day 15's input: one list, on one line, or one number a line, or anywhere inside brackets. The
 * line may be a sentence. Whatever could be read in two ways is refused. */
#include "day15/problem/parts.h"

typedef struct list_reader {
    lb_scanner *text;
    size_t count;
    bool is_sentence; /* words stood before the numbers */
    bool has_ended;   /* a full stop or a last clause has come after them */

    /* What the numbers so far, and the gaps between them, were like. */
    size_t depth;
    size_t line_breaks;
    lb_separator separator; /* the first within a line */
    bool separator_changed;
    bool starts_with_tab;
    bool has_semicolon;
    bool last_was_padded;    /* with zeros, as in 007 */
    const char *tight_comma; /* one with a digit on each side */
} list_reader;

/* Moves past the words before the numbers, as in `My input is 0,3,6`. */
static bool skip_opening(list_reader *list) {
    lb_scanner *text = list->text;
    if (list->is_sentence) return false;
    size_t length = lb_match(text, ".*(input( is| was)?|numbers( are| were)?)[ :]");
    if (length == 0 || !lb_is_prose(text, length)) return false;
    list->is_sentence = true;
    text->values = 0;
    lb_skip_words(text, length);
    return true;
}

/* The length of the full stop that stands here, or 0. A sentence may also end with a colon. */
static size_t full_stop_length(const list_reader *list) {
    /* More dots stand for numbers that were left out. */
    if (lb_peek(list->text, 1) == '.') return 0;
    return lb_match(list->text, list->is_sentence ? "[.:]" : "[.]");
}

/* Moves past a full stop, or past a last clause as in `My input is 0,3,6, the 10th is 0.` */
static bool skip_ending(list_reader *list) {
    lb_scanner *text = list->text;
    bool follows_comma = text->gap.commas > 0;
    size_t length = 0;
    if (follows_comma && list->is_sentence) {
        length = lb_match(text, "the [0-9]+th [^.]*");
        if (length > 0) lb_give_notice(text, "skipped the rest of this sentence");
    } else if (!follows_comma && (list->is_sentence || list->separator)) {
        length = full_stop_length(list);
    }
    if (length == 0) return false;
    list->has_ended = true;
    lb_skip_words(text, length);
    return true;
}

static bool skip_words(list_reader *list) {
    return list->count == 0 ? skip_opening(list) : skip_ending(list);
}

static void check_separator(list_reader *list) {
    lb_scanner *text = list->text;
    lb_separator separator = text->gap.separator;
    if (!list->separator) {
        if (separator == LB_TAB && list->starts_with_tab)
            lb_give_notice(text, "read the line's first tab as indentation, not as an empty cell");
        list->separator = separator;
    }
    if (separator == list->separator) return;

    bool has_comma = separator >= LB_COMMA;
    bool first_had_comma = list->separator >= LB_COMMA;
    if (has_comma != first_had_comma)
        lb_refuse(text, text->at,
                  "some numbers are parted by commas and some only by space (an answer or a "
                  "second game?); use one kind of separator");
    if (!list->separator_changed)
        lb_give_notice(text, "read this as part of the same game, though the separator changes");
    list->separator_changed = true;
}

static void check_place(list_reader *list) {
    lb_scanner *text = list->text;
    const lb_gap *gap = &text->gap;
    bool starts_row = list->count == 0 || (gap->line_breaks && !gap->in_list);
    if (starts_row && gap->commas)
        lb_refuse(text, text->at, "a number is missing before the first separator");
    if (list->count == 0) {
        list->starts_with_tab = gap->tabs > 0;
        return;
    }
    if (list->has_ended) lb_refuse(text, text->at, "more numbers follow the sentence");
    if (gap->opens_list || gap->closes_list)
        lb_refuse(text, text->at, "a second list, or more numbers beside one; give one game");
    if (list->count > 1 && gap->depth != list->depth)
        lb_refuse(text, text->at,
                  "only some numbers share a quote or fence, which could hold one number or "
                  "several; write each number in one piece");
    list->depth = gap->depth;
    if (gap->separator == LB_SEMICOLON) list->has_semicolon = true;
    if (!gap->line_breaks) check_separator(list);

    /* Blank lines mean nothing, but after an unbroken column one may be setting off an answer. */
    bool was_unbroken_column = list->count > 1 && list->line_breaks == list->count - 1;
    if (was_unbroken_column && gap->line_breaks > 1)
        lb_give_notice(text, "read this as one more starting number, despite the gap above it");
    list->line_breaks += gap->line_breaks;
    bool has_row = list->separator || list->is_sentence;
    if (has_row && list->line_breaks && !gap->in_list)
        lb_refuse(text, text->at,
                  "a list is mixed with more lines (several games, or answers appended?); give one "
                  "list on one line, or one number a line");
}

static uint32_t read_number(list_reader *list) {
    lb_scanner *text = list->text;
    const char *place = text->at;
    if (lb_is_digit(*place)) check_place(list);
    uint32_t number = lb_take_number(text);

    ptrdiff_t digits = text->at - place;
    bool is_padded = *place == '0' && digits > 1;
    bool follows_plain = list->count && !text->gap.line_breaks && !list->last_was_padded;
    if (is_padded && digits == 3 && follows_plain)
        lb_refuse(text, place,
                  "this looks like a group of thousands; write each number in one piece");
    list->last_was_padded = is_padded;
    bool is_at_tight_comma = lb_peek(text, 0) == ',' && lb_is_digit(lb_peek(text, 1));
    if (is_at_tight_comma && !list->tight_comma) list->tight_comma = text->at;
    return number;
}

size_t day15_read(lb_scanner *text, void *items) {
    list_reader list = {.text = text};
    uint32_t *numbers = items;
    while (list.count <= LB_MAX_STARTING_NUMBERS && lb_next_value(text)) {
        if (!lb_is_digit(*text->at) && skip_words(&list)) continue;
        uint32_t number = read_number(&list);
        if (numbers) numbers[list.count] = number;
        list.count++;
    }
    if (list.has_semicolon && list.tight_comma)
        lb_refuse(text, list.tight_comma,
                  "among semicolons, this comma could mark a fractional number; use one kind of "
                  "separator");
    return list.count;
}
