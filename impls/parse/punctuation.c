#include "parse/punctuation.h"

static void read_separator(lb_gap *gap, const lb_text *text) {
    lb_separator kind = LB_SPACE;
    if (text->written == '\t') {
        kind = LB_TAB;
        if (++gap->tabs == 2) gap->empty_cell = text->place;
    } else if (text->current != ' ') {
        kind = text->current == ',' ? LB_COMMA : LB_SEMICOLON;
        if (++gap->commas == 2) gap->second_comma = text->place;
    }
    gap->separator = LB_MAX(gap->separator, kind);
}

static void read_line_break(lb_punctuation *seen) {
    seen->gap.line_break = true;
    seen->gap.tabs = 0;
    if (seen->depth > 0) return;
    seen->gap.break_outside_brackets = true;
    seen->gap.commas = 0;
}

static bool touches_last_value(const lb_gap *gap) {
    return gap->separator == LB_JOINED && !gap->line_break && !gap->first_bracket;
}

static bool value_follows(lb_text text) {
    do lb_text_advance(&text);
    while (text.current == ' ');
    return lb_is_letter(text.current) || lb_is_digit(text.current);
}

static bool is_empty_pair_of_quotes(lb_text text) {
    lb_text_advance(&text);
    if (text.current != '"') return false;
    lb_text_advance(&text);
    return text.current == ' ';
}

/* Word processors curl some quotes and not others, so curly ones pair with straight ones. */
static size_t kind_of_quote(int32_t written) {
    if (written == '`') return 2;
    return written == '"' || written >= 0x201c ? 0 : 1;
}

/* Quotes nest and are doubled in too many ways to match them up, so they are only counted. */
static lb_status read_quote(lb_punctuation *seen, const lb_text *text, lb_message *message) {
    bool closes = seen->cell.line || (seen->has_value && touches_last_value(&seen->gap));
    if (closes && !seen->has_quote)
        return LB_REFUSE(message, text->place, "this quote was never opened; is the start lost?");
    if (!closes && is_empty_pair_of_quotes(*text)) seen->gap.empty_cell = text->place;
    seen->cell = !closes && value_follows(*text) ? text->place : LB_NOWHERE;

    lb_place *open = &seen->quotes[kind_of_quote(text->written)];
    *open = open->line ? LB_NOWHERE : text->place;
    seen->has_quote = true;
    seen->gap.quotes++;
    return LB_OK;
}

static lb_status read_bracket(lb_punctuation *seen, const lb_text *text, lb_message *message) {
    int32_t c = text->current;
    if (lb_is_opening_bracket(c)) {
        if (seen->depth == LB_MAX_BRACKETS)
            return LB_REFUSE(message, text->place, "lists are nested more than %d deep",
                             LB_MAX_BRACKETS);
        seen->brackets[seen->depth].closer = c == '(' ? ')' : c == '[' ? ']' : '}';
        seen->brackets[seen->depth++].place = text->place;
        seen->gap.commas = seen->gap.tabs = 0;
    } else if (seen->depth > 0 && seen->brackets[seen->depth - 1].closer == c) {
        seen->depth--;
    } else {
        return LB_REFUSE(message, text->place, "this bracket was never opened; is the start lost?");
    }
    if (!seen->gap.first_bracket) seen->gap.first_bracket = c;
    seen->gap.last_bracket = c;
    return LB_OK;
}

lb_status lb_read_punctuation(lb_punctuation *seen, lb_text *text, const char *expected,
                              lb_message *message) {
    int32_t c = text->current;
    lb_status status = LB_OK;
    if (c == ' ' || c == ',' || c == ';') {
        read_separator(&seen->gap, text);
    } else if (c == '\n') {
        read_line_break(seen);
    } else if (c == '"') {
        status = read_quote(seen, text, message);
    } else if (lb_is_opening_bracket(c) || lb_is_closing_bracket(c)) {
        status = read_bracket(seen, text, message);
    } else {
        status = lb_text_unexpected(text, expected, message);
    }
    lb_text_advance(text);
    return status;
}

lb_status lb_check_gap(const lb_gap *gap, lb_place place, const char *value, lb_message *message) {
    if (touches_last_value(gap))
        return LB_REFUSE(message, place, "only a quote parts this %s from the last", value);
    if (gap->commas > 1)
        return LB_REFUSE(message, gap->second_comma, "a %s is missing between two separators",
                         value);
    if (gap->commas == 0 && !gap->line_break && gap->empty_cell.line)
        return LB_REFUSE(message, gap->empty_cell,
                         "a %s is missing: this is an empty cell, between two tabs or quotes",
                         value);
    return LB_OK;
}

lb_status lb_check_closed(const lb_punctuation *seen, const lb_text *text, lb_message *message) {
    const struct {
        lb_place place;
        const char *name;
    } wrappers[] = {
        {seen->depth ? seen->brackets[seen->depth - 1].place : LB_NOWHERE, "bracket"},
        {seen->cell, "quote"},
        {seen->quotes[0], "quote"},
        {seen->quotes[1], "quote"},
        {seen->quotes[2], "quote"},
        {text->open_fence, "code fence"},
    };
    for (size_t i = 0; i < LB_COUNT(wrappers); i++) {
        if (wrappers[i].place.line)
            return LB_REFUSE(message, wrappers[i].place,
                             "this %s is never closed; is the input cut short?", wrappers[i].name);
    }
    return LB_OK;
}
