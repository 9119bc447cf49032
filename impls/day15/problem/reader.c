/* Day 15's input: one list, on one line, or one number a line, or anywhere inside brackets. The
 * line may be a sentence. Whatever could be read in two ways is refused. */
#include "day15/problem/parts.h"

typedef struct list_reader {
    lb_scanner *text;
    size_t count;
    bool is_sentence, has_ended;

    /* Of the gaps between numbers so far. */
    size_t depth, line_breaks;
    lb_separator separator; /* the first within a line */
    bool separator_changed, starts_with_tab, has_semicolon, last_was_padded;
    const char *tight_comma; /* one with a digit on each side */
} list_reader;

/* Moves past the words around the numbers in `With the numbers 0,3,6, the 10th is 0.` */
static bool skip_sentence(list_reader *list) {
    lb_scanner *text = list->text;
    size_t length = 0;
    if (list->count == 0) {
        length = lb_match(text, ".*(input( is| was)?|numbers( are| were)?)[ :]");
        if (list->is_sentence || !length || !lb_is_prose(text, length)) return false;
        list->is_sentence = true;
        text->values = 0;
    } else if (list->is_sentence && text->gap.commas) {
        length = lb_match(text, "the [0-9]+th [^.]*");
        if (length) lb_give_notice(text, "skipped the rest of this sentence");
    } else if ((list->is_sentence || list->separator) && !text->gap.commas) {
        /* More dots stand for numbers that were left out. */
        length = lb_peek(text, 1) != '.' && lb_match(text, list->is_sentence ? "[.:]" : "[.]");
    }
    list->has_ended |= list->count && length;
    lb_skip_words(text, length);
    return length > 0;
}

static void check_separator(list_reader *list) {
    lb_scanner *text = list->text;
    lb_separator separator = text->gap.separator;
    if (!list->separator && separator == LB_TAB && list->starts_with_tab)
        lb_give_notice(text, "read the line's first tab as indentation, not as an empty cell");
    if (!list->separator) list->separator = separator;
    if ((separator >= LB_COMMA) != (list->separator >= LB_COMMA))
        lb_refuse(text, text->at,
                  "some numbers are parted by commas and some only by space (an answer or a "
                  "second game?); use one kind of separator");
    if (separator != list->separator && !list->separator_changed)
        lb_give_notice(text, "read this as part of the same game, though the separator changes");
    list->separator_changed |= separator != list->separator;
}

static void check_place(list_reader *list) {
    lb_scanner *text = list->text;
    const lb_gap *gap = &text->gap;
    if (gap->commas && (list->count == 0 || (gap->line_breaks && !gap->in_list)))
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
    list->has_semicolon |= gap->separator == LB_SEMICOLON;
    if (!gap->line_breaks) check_separator(list);

    /* Blank lines mean nothing, but after an unbroken column one may be setting off an answer. */
    if (gap->line_breaks > 1 && list->count > 1 && list->line_breaks == list->count - 1)
        lb_give_notice(text, "read this as one more starting number, despite the gap above it");
    list->line_breaks += gap->line_breaks;
    if (!gap->in_list && list->line_breaks && (list->separator || list->is_sentence))
        lb_refuse(text, text->at,
                  "a list is mixed with more lines (several games, or answers appended?); give one "
                  "list on one line, or one number a line");
}

static uint32_t read_number(list_reader *list) {
    lb_scanner *text = list->text;
    const char *place = text->at;
    if (lb_is_digit(*place)) check_place(list);
    uint32_t number = lb_take_number(text);

    bool is_padded = *place == '0' && text->at - place > 1;
    bool follows_plain = list->count && !text->gap.line_breaks && !list->last_was_padded;
    if (is_padded && text->at - place == 3 && follows_plain)
        lb_refuse(text, place,
                  "this looks like a group of thousands; write each number in one piece");
    list->last_was_padded = is_padded;
    if (!list->tight_comma && lb_peek(text, 0) == ',' && lb_is_digit(lb_peek(text, 1)))
        list->tight_comma = text->at;
    return number;
}

size_t day15_read(lb_scanner *text, void *items) {
    list_reader list = {.text = text};
    uint32_t *numbers = items;
    while (list.count <= LB_MAX_STARTING_NUMBERS && lb_next_value(text)) {
        if (!lb_is_digit(*text->at) && skip_sentence(&list)) continue;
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
