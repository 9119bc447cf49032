/* Day 15's input: one list, on one line, or one number a line, or anywhere inside brackets. The
 * line may be a sentence. Whatever could be read in two ways is refused. */
#include "parse/parse.h"
#include "parse/punctuation.h"

typedef struct list_reader {
    lb_text text;
    lb_punctuation seen;
    lb_message *message;
    uint32_t *numbers;
    size_t count;
    bool has_title;
    size_t sentence_line;
    const char *ended_by; /* what no number may follow */

    size_t first_line, last_line; /* of the numbers so far */
    bool shared_a_line;           /* two numbers stood on one line */
    bool last_was_padded;         /* as in 007 */

    lb_separator separator; /* between the first two numbers on a line */
    bool starts_with_tab, has_semicolon;
    lb_place tight_comma; /* one with a digit on each side */

    lb_place quoted_list; /* a quoted cell that holds several numbers */
    bool has_other_cells;
} list_reader;

/* For a released form that most likely means what it says, but could hide a loss. */
static void give_notice(const list_reader *list, const char *notice) {
    if (!list->numbers)
        lb_message_write(list->message, list->text.place, "%s%s", notice,
                         list->has_title ? ", and skipped the title" : "");
}

static lb_status check_separator(list_reader *list) {
    lb_separator separator = list->seen.gap.separator;
    if (!list->shared_a_line) list->separator = separator;
    if (!list->shared_a_line && separator == LB_TAB && list->starts_with_tab)
        give_notice(list, "read the line's first tab as indentation, not as an empty cell");
    list->shared_a_line = true;

    if ((separator >= LB_COMMA) != (list->separator >= LB_COMMA))
        return LB_REFUSE(list->message, list->text.place,
                         "some numbers are parted by commas and some only by space (an answer or "
                         "a second game?); use one kind of separator");
    if (separator != list->separator)
        give_notice(list, "read this as part of the same game, though the separator changes");
    return LB_OK;
}

static lb_status check_position(list_reader *list) {
    const lb_gap *gap = &list->seen.gap;
    lb_place place = list->text.place;
    bool same_line = list->count > 0 && place.line == list->last_line;
    bool in_brackets = list->seen.depth > 0;
    bool is_one_line = list->sentence_line || list->shared_a_line || same_line;
    if (list->count == 0) list->first_line = list->sentence_line ? list->sentence_line : place.line;

    if (list->ended_by)
        return LB_REFUSE(list->message, place, "more numbers follow the %s", list->ended_by);
    if (!in_brackets && is_one_line && place.line != list->first_line)
        return LB_REFUSE(list->message, place,
                         "a list is mixed with more lines (several games, or answers appended?); "
                         "give one list on one line, or one number a line");
    if (gap->commas > 0 && !same_line && !(in_brackets && list->count > 0))
        return LB_REFUSE(list->message, place, "a number is missing before the first separator");
    if (list->count == LB_MAX_STARTING_NUMBERS)
        return LB_FAIL(LB_OVER_LIMIT, list->message, place,
                       "more than the limit of %d starting numbers", LB_MAX_STARTING_NUMBERS);
    if (list->count == 0) return LB_OK;

    lb_status status = lb_check_gap(gap, place, "number", list->message);
    return status == LB_OK && same_line ? check_separator(list) : status;
}

static void note_surroundings(list_reader *list) {
    if (list->count == 0) {
        list->starts_with_tab = list->seen.gap.tabs > 0;
    } else if (!lb_in_same_cell(&list->seen)) {
        list->has_other_cells = true;
    } else if (!list->quoted_list.line) {
        list->quoted_list = list->seen.cell;
    }
    /* Blank lines mean nothing, but after an unbroken column one may be setting off an answer. */
    bool unbroken = list->count > 1 && list->last_line - list->first_line + 1 == list->count;
    if (unbroken && list->text.place.line > list->last_line + 1)
        give_notice(list, "read this as one more starting number, despite the gap above it");
}

static bool skip_words(lb_text *text, const char *words) {
    for (; *words && text->current == *words; words++) lb_text_advance(text);
    return *words == '\0';
}

static bool digit_follows(lb_text text) {
    lb_text_advance(&text);
    return lb_is_digit(text.current);
}

static lb_status read_number(list_reader *list) {
    lb_status status = check_position(list);
    if (status != LB_OK) return status;

    note_surroundings(list);

    lb_text *text = &list->text;
    lb_place place = text->place;
    bool padded = text->current == '0' && digit_follows(*text);
    uint64_t value = 0;
    for (; lb_is_digit(text->current); lb_text_advance(text)) {
        value = value * 10 + (uint64_t)(text->current - '0');
        if (value > UINT32_MAX)
            return LB_REFUSE(list->message, place,
                             "this number is too large: the most is 4294967295");
    }

    bool three_digits = text->place.column - place.column == 3;
    if (padded && three_digits && place.line == list->last_line && !list->last_was_padded)
        return LB_REFUSE(list->message, place,
                         "this looks like a group of thousands; write each number in one piece");
    if (text->current == '.' && digit_follows(*text))
        return LB_REFUSE(list->message, place, "a fractional number; starting numbers are whole");
    if (text->current == ',' && digit_follows(*text) && !list->tight_comma.line)
        list->tight_comma = text->place;

    if (list->numbers) list->numbers[list->count] = (uint32_t)value;
    list->count++;
    list->last_line = place.line;
    list->last_was_padded = padded;
    lb_after_value(&list->seen);
    return LB_OK;
}

/* Moves past the rest of a sentence like `With the numbers 0,3,6, the 10th is 0.`, if it can. */
static bool skip_clause(list_reader *list) {
    lb_text ahead = list->text;
    if (!skip_words(&ahead, "the ") || !lb_is_digit(ahead.current)) return false;
    while (lb_is_digit(ahead.current)) lb_text_advance(&ahead);
    if (!skip_words(&ahead, "th ")) return false;

    give_notice(list, "skipped the rest of this sentence");
    while (!lb_is_line_end(ahead.current) && ahead.current != '.') lb_text_advance(&ahead);
    list->text = ahead;
    list->ended_by = "sentence";
    return true;
}

/* Moves past the part of a sentence that stands here, if any does. */
static bool skip_sentence(list_reader *list) {
    lb_text *text = &list->text;
    if (list->count == 0) {
        if (list->sentence_line || !lb_is_letter(text->current) || !lb_skip_lead_in(text))
            return false;
        list->sentence_line = text->place.line;
        return true;
    }
    bool ends = text->current == '.' || (text->current == ':' && list->sentence_line);
    if (!ends || !(list->sentence_line || list->shared_a_line))
        return list->sentence_line && list->seen.gap.commas == 1 && skip_clause(list);

    /* Dots after a separator or a full stop stand for numbers that were left out. */
    lb_text after = *text;
    lb_text_advance(&after);
    if (after.current == '.' || (list->seen.gap.commas && !list->ended_by)) return false;
    *text = after;
    list->ended_by = "sentence";
    return true;
}

static lb_status read_between_numbers(list_reader *list) {
    if (skip_sentence(list)) return LB_OK;
    int32_t c = list->text.current;
    if (lb_is_opening_bracket(c) && (list->count > 0 || list->ended_by))
        return LB_REFUSE(list->message, list->text.place, "a second list; give one game at a time");
    if (c == '-' && digit_follows(list->text))
        return LB_REFUSE(list->message, list->text.place,
                         "a negative number; starting numbers are 0 or more");
    if (lb_is_closing_bracket(c)) list->ended_by = "closing bracket";
    list->has_semicolon |= c == ';';
    return lb_read_punctuation(&list->seen, &list->text, "a number or a separator", list->message);
}

static lb_status check_whole_list(const list_reader *list) {
    lb_status status = lb_check_closed(&list->seen, &list->text, list->message);
    if (status != LB_OK) return status;
    if (list->quoted_list.line && list->has_other_cells)
        return LB_REFUSE(list->message, list->quoted_list,
                         "this quoted cell could be one number or several; write each number in "
                         "one piece");
    if (list->has_semicolon && list->tight_comma.line)
        return LB_REFUSE(list->message, list->tight_comma,
                         "among semicolons, this comma could mark a fractional number; use one "
                         "kind of separator");
    return LB_OK;
}

lb_status lb_read_numbers(lb_text text, uint32_t *numbers, size_t *count, lb_message *message) {
    list_reader list = {.text = text, .message = message, .numbers = numbers};
    list.has_title = message->line != 0;
    while (list.text.current != LB_END) {
        lb_status status =
            lb_is_digit(list.text.current) ? read_number(&list) : read_between_numbers(&list);
        if (status != LB_OK) return status;
    }
    *count = list.count;
    return check_whole_list(&list);
}
