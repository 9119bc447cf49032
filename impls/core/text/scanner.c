#include "core/text/scanner.h"

#include <string.h>

/* What stands for a Markdown code fence, and for a character that takes up no room. */
enum { FENCE = 1, INVISIBLE = 2 };

/* These are in the order of lb_separator. */
static const char SEPARATORS[] = " \t,;";

/* Each bracket's partner is at the same place in the other list. */
static const char OPENING_BRACKETS[] = "([{";
static const char CLOSING_BRACKETS[] = ")]}";

static const char QUOTES[] = "\"'`";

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

/* Gives 0 unless one of those spellings comes next. */
static char peek_spelling(const lb_scanner *text, size_t *length) {
    for (size_t i = 0; i < LB_COUNT(SPELLINGS); i++) {
        *length = strlen(SPELLINGS[i].written);
        if (*length > (size_t)(text->end - text->at)) continue;
        if (memcmp(text->at, SPELLINGS[i].written, *length) == 0) return SPELLINGS[i].meant;
    }
    return '\0';
}

/* Gives the next character as ASCII where it can, and its length in the text. */
static inline char peek_simply(const lb_scanner *text, size_t *length) {
    char c = *text->at;
    if ((c & 0x80) || c == '`' || c == '\r') {
        char meant = peek_spelling(text, length);
        if (meant) return meant;
    }
    *length = 1;
    /* A control byte in the text must not pass for one of our two marks. */
    if (c == FENCE || c == INVISIBLE) return '\0';
    return c;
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

/* The character that would close the innermost open wrapper, or 0 if none is open. */
static char awaited_closer(const lb_scanner *text) {
    if (text->depth == 0) return '\0';
    return text->open[text->depth - 1].closer;
}

static void forget_separators(lb_gap *gap) {
    gap->commas = 0;
    gap->tabs = 0;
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

/* Whether one `#` starts a comment that lacks its space, as in `#mine` or `#take 2`. */
static bool is_unspaced_comment(const lb_scanner *text) {
    const lb_gap *gap = &text->gap;
    bool stands_apart = text->values == 0 || gap->line_breaks || gap->separator == LB_SPACE;
    if (!stands_apart || !lb_is_letter(lb_peek(text, 1))) return false;

    /* lb_peek hides capitals, so the bytes themselves are looked at. */
    bool starts_small = lb_is_letter(text->at[1]);
    bool starts_sentence = lb_match(text, "#[a-z]{2,} ") && lb_is_letter(text->at[2]);
    bool has_error_mark = lb_match(text, "#[^ ]*[/!?]");
    return (starts_small || starts_sentence) && !has_error_mark;
}

/* Where it lost a value, a spreadsheet writes `###`, or `#` and a word such as `N/A`, `NV` or
 * `Name?`. So `#` starts a comment only before a space, or before what looks like words. */
static void read_comment(lb_scanner *text) {
    const char *at = text->at;
    size_t hashes = 1;
    while (lb_peek(text, hashes) == '#') hashes++;
    refuse_hash_before_digit(text, hashes - 1);

    char next = lb_peek(text, hashes);
    bool is_bare = hashes == 1 && (next == '\0' || is_among(next, "\r\n"));
    bool is_spaced = hashes == 1 && next == ' ';
    bool is_heading = next == ' ' && lb_is_letter(lb_peek(text, hashes + 1));
    if (!is_bare && !is_spaced && !is_heading && !is_unspaced_comment(text))
        lb_refuse(text, at,
                  "this looks like a spreadsheet's error value, where data was lost; if it is a "
                  "comment, start it with one # and a space");
    if (is_bare && text->gap.line_breaks && text->values) note_empty_cell(text, at);
    skip_line(text);
}

static void open_wrapper(lb_scanner *text, char closer) {
    if (text->depth == LB_MAX_WRAPPERS) {
        lb_refuse(text, text->at, "lists are nested more than %d deep", LB_MAX_WRAPPERS);
        return;
    }
    text->open[text->depth] =
        (lb_wrapper){.place = text->at, .closer = closer, .values_before = text->values};
    text->depth++;
    if (is_among(closer, CLOSING_BRACKETS)) {
        text->gap.opens_list = true;
        forget_separators(&text->gap);
    }
}

static void close_wrapper(lb_scanner *text, char closer) {
    bool is_bracket = is_among(closer, CLOSING_BRACKETS);
    if (awaited_closer(text) != closer) {
        lb_refuse(text, text->at, "this %s was never opened; is the start lost?",
                  is_bracket ? "bracket" : "quote");
        return;
    }
    text->depth--;
    const lb_wrapper *closed = &text->open[text->depth];
    if (closed->values_before == text->values) note_empty_cell(text, closed->place);
    text->gap.depth = LB_MIN(text->gap.depth, text->depth);
    if (is_bracket) {
        text->gap.closes_list = true;
        forget_separators(&text->gap);
    }
}

/* The same character opens and closes a quote, so its surroundings must tell which is meant. */
static bool opens_quote(const lb_scanner *text, char quote, size_t length) {
    if (awaited_closer(text) != quote) {
        bool touches_value = text->values && !text->gap.separator && !text->gap.line_breaks;
        return !touches_value;
    }
    /* Its like is open. It closes that, unless the two are a doubled quote, as in `""0""`. */
    const lb_wrapper *open = &text->open[text->depth - 1];
    bool is_doubled = open->values_before == text->values && open->place + length == text->at;
    char next = lb_peek(text, length);
    bool is_before_value = starts_value(next) || is_among(next, OPENING_BRACKETS) || next == quote;
    return is_doubled && is_before_value;
}

static void read_quote(lb_scanner *text, char quote, size_t length) {
    text->gap.has_quote = true;
    if (opens_quote(text, quote, length)) {
        open_wrapper(text, quote);
    } else if (awaited_closer(text) == quote && starts_value(lb_peek(text, length))) {
        lb_refuse(text, text->at, "expected a comma or a new line after this closing quote");
    } else {
        close_wrapper(text, quote);
    }
}

/* Whether there is a bracket among the outermost `depth` wrappers. */
static bool is_in_list(const lb_scanner *text, size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        if (is_among(text->open[i].closer, CLOSING_BRACKETS)) return true;
    }
    return false;
}

static void read_separator(lb_scanner *text, char c) {
    lb_gap *gap = &text->gap;
    lb_separator kind = LB_SPACE + (lb_separator)(strchr(SEPARATORS, c) - SEPARATORS);
    gap->separator = LB_MAX(gap->separator, kind);
    if (kind != LB_SPACE) gap->last_separator = text->at;
    if (kind == LB_TAB) gap->tabs++;
    if (kind >= LB_COMMA) gap->commas++;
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
    if (c == FENCE && awaited_closer(text) == '`') {
        c = '`';
        length = 1;
    }
    if (c == '#') {
        read_comment(text);
        return true;
    }
    if (is_among(c, SEPARATORS)) {
        read_separator(text, c);
    } else if (c == '\n') {
        read_line_break(text);
    } else if (opens_fence) {
        open_wrapper(text, FENCE);
    } else if (is_among(c, OPENING_BRACKETS)) {
        ptrdiff_t kind = strchr(OPENING_BRACKETS, c) - OPENING_BRACKETS;
        open_wrapper(text, CLOSING_BRACKETS[kind]);
    } else if (is_among(c, CLOSING_BRACKETS) || c == FENCE) {
        close_wrapper(text, c);
    } else if (is_among(c, QUOTES)) {
        read_quote(text, c, length);
    } else if (c != INVISIBLE) {
        return false;
    }
    text->at += length;
    if (opens_fence && lb_names_language(text)) skip_line(text);
    return true;
}

/* Two commas have an empty cell between them. So do two tabs, unless they only line up the values
 * after a comma, or indent a new line. */
static bool skips_cell(const lb_gap *gap) {
    if (gap->commas) return gap->commas > 1;
    return gap->tabs > 1 && !gap->line_breaks;
}

/* Refuses a gap that does not lead from one value to the very next. */
static void check_gap(lb_scanner *text, bool is_empty) {
    const lb_gap *gap = &text->gap;
    if (gap->empty_cell)
        lb_refuse(text, gap->empty_cell, "a value is missing in this empty cell or comment");
    bool starts_row = text->values == 0 || (gap->line_breaks && !gap->in_list);
    if (starts_row) return;
    if (skips_cell(gap))
        lb_refuse(text, gap->last_separator, "a value is missing: an empty cell ends here");

    bool is_between_lists = gap->closes_list && gap->opens_list;
    bool parts_values = gap->separator || gap->line_breaks || is_between_lists;
    if (!parts_values && !is_empty)
        lb_refuse(text, text->at,
                  "expected a comma or a new line before this value, not a quote, a bracket or an "
                  "invisible character");
}

/* A title stands above the first value, and outside any quote or bracket. */
static bool is_at_title(const lb_scanner *text) {
    if (text->values > 0) return false;
    bool is_outside = text->depth == 0 || awaited_closer(text) == FENCE;
    return is_outside && lb_is_title(text);
}

/* Ends the gap that began at `start`, since a value stands here. */
static void begin_value(lb_scanner *text, const char *start) {
    size_t depth = text->values ? text->gap.depth : text->depth;
    text->gap.in_list = is_in_list(text, depth);
    /* For any other character, the problem's reader has the better message. */
    if (starts_value(lb_peek(text, 0))) check_gap(text, text->at == start);
    text->values++;
}

bool lb_next_value(lb_scanner *text) {
    enum { MOST_TITLE_LINES = 4 };
    const char *start = text->at;
    text->gap = (lb_gap){.depth = text->depth};
    int titles = 0;
    while (text->status == LB_OK && text->at < text->end) {
        if (titles < MOST_TITLE_LINES && is_at_title(text)) {
            lb_give_notice(text, titles == 0 ? "skipped this line as a title"
                                             : "skipped the lines up to this one as a title");
            skip_line(text);
            titles++;
        } else if (!read_punctuation(text)) {
            begin_value(text, start);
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
        char sign = peek_simply(text, &length);
        if (sign == '-' && lb_is_digit(lb_peek(text, length)))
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
