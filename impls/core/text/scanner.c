#include "core/text/scanner.h"

#include <string.h>

/* What stands for a Markdown code fence, and for a character that takes up no room. */
enum { FENCE = 1, INVISIBLE = 2 };

/* In the order of lb_separator. Each opening bracket stands before its partner. */
static const char SEPARATORS[] = " \t,;", BRACKETS[] = "()[]{}";

/* Punctuation as word processors and web pages write it, and the ASCII that it stands for. */
static const struct {
    const char *written;
    char meant;
} SPELLINGS[] = {
    {"```", FENCE},        {"\r\n", '\n'},        {"\r", '\n'},          {"\u00a0", ' '},
    {"\u2002", ' '},       {"\u2003", ' '},       {"\u2007", ' '},       {"\u2009", ' '},
    {"\u202f", ' '},       {"\u3000", ' '},       {"\u2018", '\''},      {"\u2019", '\''},
    {"\u201c", '"'},       {"\u201d", '"'},       {"\u201e", '"'},       {"\u2212", '-'},
    {"\u200b", INVISIBLE}, {"\u2060", INVISIBLE}, {"\ufeff", INVISIBLE},
};

/* Gives the next character as ASCII where it can, and its length in the text. */
static char peek_simply(const lb_scanner *text, size_t *length) {
    char c = *text->at;
    for (size_t i = 0; (c & 0x80 || c == '`' || c == '\r') && i < LB_COUNT(SPELLINGS); i++) {
        *length = strlen(SPELLINGS[i].written);
        if (*length <= (size_t)(text->end - text->at) &&
            memcmp(text->at, SPELLINGS[i].written, *length) == 0)
            return SPELLINGS[i].meant;
    }
    *length = 1;
    return (char)(c == FENCE || c == INVISIBLE ? '\0' : c);
}

static bool is_among(char c, const char *characters) {
    return c && strchr(characters, c);
}

static bool starts_value(char c) {
    return lb_is_letter(c) || lb_is_digit(c);
}

static void skip_line(lb_scanner *text) {
    while (text->at < text->end && !is_among(*text->at, "\r\n")) text->at++;
}

static void note_empty_cell(lb_scanner *text, const char *place) {
    if (!text->gap.empty_cell) text->gap.empty_cell = place;
}

/* `#6` could be a comment or a number, and a wrong guess would give a wrong answer. */
static void refuse_hash_before_digit(lb_scanner *text, size_t ahead) {
    if (lb_peek(text, ahead) != '#' || !lb_is_digit(lb_peek(text, ahead + 1))) return;
    lb_refuse(text, text->at + ahead,
              "a # straight before a digit could be a comment or data; put a space after the # if "
              "it is a comment, or remove the # if it is a number");
}

void lb_skip_words(lb_scanner *text, size_t length) {
    for (size_t ahead = 0; ahead < length; ahead++) refuse_hash_before_digit(text, ahead);
    text->at += length;
}

/* Where it lost a value, a spreadsheet writes `###`, or `#` and a word such as `N/A`, `NV` or
 * `Name?`. So `#` starts a comment only before a space, or before what looks like words. */
static bool read_comment(lb_scanner *text) {
    const char *at = text->at;
    size_t hashes = 1;
    while (lb_peek(text, hashes) == '#') hashes++;
    refuse_hash_before_digit(text, hashes - 1);
    char next = lb_peek(text, hashes);
    bool is_bare = hashes == 1 && (!next || is_among(next, "\r\n"));
    bool is_spaced = next == ' ' && (hashes == 1 || lb_is_letter(lb_peek(text, hashes + 1)));
    bool stands_apart = !text->values || text->gap.line_breaks || text->gap.separator == LB_SPACE;
    bool is_typed = stands_apart && hashes == 1 && lb_is_letter(next) &&
                    (at[1] == next || (lb_match(text, "#[a-z]{2,} ") && lb_is_letter(at[2]))) &&
                    !lb_match(text, "#[^ ]*[/!?]");
    if (!is_bare && !is_spaced && !is_typed)
        lb_refuse(text, at,
                  "this looks like a spreadsheet's error value, where data was lost; if it is a "
                  "comment, start it with one # and a space");
    if (is_bare && text->gap.line_breaks && text->values) note_empty_cell(text, at);
    skip_line(text);
    return true;
}

static void open_wrapper(lb_scanner *text, char closer) {
    if (text->depth == LB_MAX_WRAPPERS) {
        lb_refuse(text, text->at, "lists are nested more than %d deep", LB_MAX_WRAPPERS);
        return;
    }
    text->open[text->depth++] = (struct lb_wrapper){text->at, closer, text->values};
    if (!is_among(closer, BRACKETS)) return;
    text->gap.opens_list = true;
    text->gap.commas = text->gap.tabs = 0;
}

static void close_wrapper(lb_scanner *text, char closer) {
    if (text->depth == 0 || text->open[text->depth - 1].closer != closer) {
        lb_refuse(text, text->at, "this %s was never opened; is the start lost?",
                  is_among(closer, ")]}") ? "bracket" : "quote");
        return;
    }
    const struct lb_wrapper *closed = &text->open[--text->depth];
    if (closed->values_before == text->values) note_empty_cell(text, closed->place);
    text->gap.depth = LB_MIN(text->gap.depth, text->depth);
    if (!is_among(closer, ")]}")) return;
    text->gap.closes_list = true;
    text->gap.commas = text->gap.tabs = 0;
}

/* A quote closes if it touches a value or its like is open. Doubled before a value, it opens. */
static void read_quote(lb_scanner *text, char quote, size_t length) {
    const struct lb_wrapper *top = text->depth ? &text->open[text->depth - 1] : NULL;
    bool is_open = top && top->closer == quote,
         is_empty = is_open && top->values_before == text->values;
    bool after_value = text->values && !text->gap.separator && !text->gap.line_breaks;
    char next = lb_peek(text, length);
    bool before_value = starts_value(next) || is_among(next, "([{") || next == quote;
    text->gap.has_quote = true;
    if (is_empty ? before_value && top->place + length == text->at : !is_open && !after_value) {
        open_wrapper(text, quote);
    } else if (is_open && starts_value(next)) {
        lb_refuse(text, text->at, "expected a comma or a new line after this closing quote");
    } else {
        close_wrapper(text, quote);
    }
}

static bool is_in_list(const lb_scanner *text, size_t depth) {
    while (depth > 0 && !is_among(text->open[depth - 1].closer, ")]}")) depth--;
    return depth > 0;
}

static void read_separator(lb_scanner *text, char c) {
    lb_gap *gap = &text->gap;
    lb_separator kind = LB_SPACE + (lb_separator)(strchr(SEPARATORS, c) - SEPARATORS);
    gap->separator = LB_MAX(gap->separator, kind);
    if (kind != LB_SPACE) gap->last_separator = text->at;
    gap->tabs += kind == LB_TAB;
    gap->commas += kind >= LB_COMMA;
}

/* Outside brackets, the separators that end a line are a table's empty columns. */
static void read_line_break(lb_scanner *text) {
    text->gap.line_breaks++;
    text->gap.tabs = 0;
    if (!is_in_list(text, text->depth)) text->gap.commas = 0;
}

/* Gives false where no punctuation stands. */
static bool read_punctuation(lb_scanner *text) {
    size_t length = 0;
    char c = peek_simply(text, &length);
    bool opens_fence = c == FENCE && text->values == 0 && text->depth == 0;
    /* In "`0````" the first backtick closes a cell. */
    if (c == FENCE && text->depth && text->open[text->depth - 1].closer == '`') c = '`', length = 1;
    if (c == '#') return read_comment(text);
    if (is_among(c, SEPARATORS)) {
        read_separator(text, c);
    } else if (c == '\n') {
        read_line_break(text);
    } else if (is_among(c, "([{") || opens_fence) {
        open_wrapper(text, opens_fence ? FENCE : strchr(BRACKETS, c)[1]);
    } else if (is_among(c, ")]}") || c == FENCE) {
        close_wrapper(text, c);
    } else if (is_among(c, "\"'`")) {
        read_quote(text, c, length);
    } else if (c != INVISIBLE) {
        return false;
    }
    text->at += length;
    if (opens_fence && lb_names_language(text)) skip_line(text);
    return true;
}

/* Refuses a gap that does not lead from one value to the very next. */
static void check_gap(lb_scanner *text, bool is_empty) {
    const lb_gap *gap = &text->gap;
    if (gap->empty_cell)
        lb_refuse(text, gap->empty_cell, "a value is missing in this empty cell or comment");
    if (text->values == 0 || (gap->line_breaks && !gap->in_list)) return;
    if (gap->commas ? gap->commas > 1 : gap->tabs > 1 && !gap->line_breaks)
        lb_refuse(text, gap->last_separator, "a value is missing: an empty cell ends here");
    if (!gap->separator && !gap->line_breaks && !is_empty && !(gap->closes_list && gap->opens_list))
        lb_refuse(text, text->at,
                  "expected a comma or a new line before this value, not a quote, a bracket or an "
                  "invisible character");
}

bool lb_next_value(lb_scanner *text) {
    enum { MOST_TITLE_LINES = 4 };
    const char *start = text->at;
    text->gap = (lb_gap){.depth = text->depth};
    for (int titles = 0; text->status == LB_OK && text->at < text->end;) {
        bool only_fenced = text->depth == 0 || text->open[text->depth - 1].closer == FENCE;
        if (!text->values && only_fenced && titles < MOST_TITLE_LINES && lb_is_title(text)) {
            lb_give_notice(text, titles++ ? "skipped the lines up to this one as a title"
                                          : "skipped this line as a title");
            skip_line(text);
        } else if (!read_punctuation(text)) {
            text->gap.in_list = is_in_list(text, text->values ? text->gap.depth : text->depth);
            /* Any other character is the reader's to name. */
            if (starts_value(lb_peek(text, 0))) check_gap(text, text->at == start);
            text->values++;
            return text->status == LB_OK;
        }
    }
    if (text->depth == 0) return false;
    return lb_refuse(text, text->open[text->depth - 1].place,
                     "this quote, bracket or code fence is never closed; is the input cut short?");
}

uint32_t lb_take_number(lb_scanner *text) {
    const char *place = text->at;
    if (!lb_is_digit(lb_peek(text, 0))) {
        size_t length = 0;
        if (peek_simply(text, &length) == '-' && lb_is_digit(lb_peek(text, length)))
            lb_refuse(text, place, "a negative number; the numbers must be 0 or more");
        return lb_refuse_character(text, "a number or a separator");
    }
    uint64_t value = 0;
    for (; lb_is_digit(lb_peek(text, 0)) && value <= UINT32_MAX; text->at++)
        value = value * 10 + (uint64_t)(*text->at - '0');
    if (value > UINT32_MAX)
        lb_refuse(text, place, "this number is too large: the most is 4294967295");
    if (lb_peek(text, 0) == '.' && lb_is_digit(lb_peek(text, 1)))
        lb_refuse(text, place, "a fractional number; the numbers must be whole");
    return (uint32_t)value;
}
