/* Day 15's input: one list, on one line, or one number a line, or anywhere inside brackets.
 * Whatever could be read in two ways is refused. */
#include "parse/parse.h"

typedef struct list_reader {
    lb_text text;
    lb_message *message;
    uint32_t *numbers;
    size_t count;
    bool has_title;

    size_t first_line, last_line; /* of the numbers so far */
    bool shared_a_line;           /* two numbers stood on one line */
    bool last_was_padded;         /* as in 007 */

    size_t commas; /* and semicolons, since the last number or the start of the line */
    lb_place second_comma;
    bool has_semicolon;
    bool parted_by_comma; /* the first two numbers on a line were, and so must all be */
    lb_place tight_comma; /* one with a digit on each side */

    int32_t closer; /* the bracket that is awaited */
    lb_place opened;
    bool closed;

    bool in_quotes;
    size_t count_at_quote;
    size_t quoted_count; /* of the first quoted cell that held several numbers */
    lb_place quote, quoted_list;
} list_reader;

static lb_status check_position(list_reader *list) {
    lb_place place = list->text.place;
    bool same_line = list->count > 0 && place.line == list->last_line;
    if (same_line && !list->shared_a_line) list->parted_by_comma = list->commas > 0;
    list->shared_a_line |= same_line;

    if (list->closed)
        return LB_REFUSE(list->message, place, "more numbers follow the closing bracket");
    if (list->count > 0 && !list->closer && list->shared_a_line && place.line != list->first_line)
        return LB_REFUSE(list->message, place,
                         "a list is mixed with more lines (several games, or answers appended?); "
                         "give one list on one line, or one number a line");
    if (same_line && list->parted_by_comma != (list->commas > 0))
        return LB_REFUSE(list->message, place,
                         "some numbers are parted by commas and some only by space (an answer or "
                         "a second game?); use one kind of separator");
    if (list->commas > 0 && !same_line && !(list->closer && list->count > 0))
        return LB_REFUSE(list->message, place, "a number is missing before the first separator");
    if (list->commas > 1)
        return LB_REFUSE(list->message, list->second_comma,
                         "a number is missing between two separators");
    if (list->count == LB_MAX_STARTING_NUMBERS)
        return LB_FAIL(LB_OVER_LIMIT, list->message, place,
                       "more than the limit of %d starting numbers", LB_MAX_STARTING_NUMBERS);
    return LB_OK;
}

/* Blank lines mean nothing, but after an unbroken column one may be setting off an answer. */
static void note_gap_in_column(const list_reader *list) {
    bool unbroken = list->count > 1 && list->last_line - list->first_line + 1 == list->count;
    if (!list->numbers && unbroken && list->text.place.line > list->last_line + 1)
        lb_message_write(list->message, list->text.place,
                         "read this as one more starting number, despite the gap above it%s",
                         list->has_title ? ", and skipped the title" : "");
}

static bool digit_follows(lb_text text) {
    lb_text_advance(&text);
    return lb_is_digit(text.current);
}

static lb_status read_number(list_reader *list) {
    lb_status status = check_position(list);
    if (status != LB_OK) return status;

    note_gap_in_column(list);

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
    if (list->count++ == 0) list->first_line = place.line;
    list->last_line = place.line;
    list->last_was_padded = padded;
    list->commas = 0;
    return LB_OK;
}

static void read_quote(list_reader *list) {
    list->in_quotes = !list->in_quotes;
    if (list->in_quotes) {
        list->quote = list->text.place;
        list->count_at_quote = list->count;
    } else if (list->count - list->count_at_quote > 1 && !list->quoted_count) {
        list->quoted_count = list->count - list->count_at_quote;
        list->quoted_list = list->quote;
    }
}

static lb_status read_punctuation(list_reader *list) {
    int32_t c = list->text.current;
    bool opens = c == '[' || c == '(' || c == '{';
    if (c == ',' || c == ';') {
        if (++list->commas == 2) list->second_comma = list->text.place;
        list->has_semicolon |= c == ';';
    } else if (c == '\n') {
        if (!list->closer) list->commas = 0;
    } else if (c == '"') {
        read_quote(list);
    } else if (opens && list->count == 0 && !list->closer && !list->closed) {
        list->closer = c == '(' ? ')' : c + 2;
        list->opened = list->text.place;
    } else if (list->closer && c == list->closer) {
        list->closer = 0;
        list->closed = true;
    } else if (opens) {
        return LB_REFUSE(list->message, list->text.place, "a second list; give one game at a time");
    } else if (c == '-' && digit_follows(list->text)) {
        return LB_REFUSE(list->message, list->text.place,
                         "a negative number; starting numbers are 0 or more");
    } else if (c != ' ') {
        return lb_text_unexpected(&list->text, "a number or a separator", list->message);
    }
    lb_text_advance(&list->text);
    return LB_OK;
}

static lb_status check_whole_list(const list_reader *list) {
    if (list->closer)
        return LB_REFUSE(list->message, list->opened,
                         "this bracket is never closed; is the list cut short?");
    if (list->in_quotes)
        return LB_REFUSE(list->message, list->quote,
                         "this quote is never closed; is the list cut short?");
    if (list->quoted_count && list->quoted_count != list->count)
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
            lb_is_digit(list.text.current) ? read_number(&list) : read_punctuation(&list);
        if (status != LB_OK) return status;
    }
    *count = list.count;
    return check_whole_list(&list);
}
