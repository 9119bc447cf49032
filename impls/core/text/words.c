#include "core/text/words.h"

#include <regex.h>
#include <string.h>

#define ERROR_REPLY                                                                                \
    ".*(error|not found|forbidden|unauthorized|denied|bad request|log in|please don|gateway|"      \
    "unavailable|timed out|too many requests|failed|no such|traceback|rate limit|redirecting|"     \
    "moved permanently)"

/* `Part 1`, `Column1` and `2020-12-15` are labels. Any other number may be data. */
#define LABEL                                                                                      \
    "(day|part|example|test|dec|december|puzzle)[^a-z0-9,;:=]*[0-9]+|[a-z]{3}[0-9]+|"              \
    "2020( *[-/] *[0-9]{2}){0,2}"

typedef struct short_line {
    char text[LB_SHORT_LINE + 1];
    size_t length;
    bool is_whole;
} short_line;

/* The start of the rest of the line, in small letters and without its comment. */
static short_line line_at(const lb_scanner *text) {
    short_line line = {.length = 0};
    for (; line.length < LB_SHORT_LINE; line.length++) {
        char c = lb_peek(text, line.length);
        bool ends_text = text->at + line.length == text->end;
        bool starts_comment = c == '#' && lb_peek(text, line.length + 1) == ' ';
        line.is_whole = ends_text || c == '\r' || c == '\n' || starts_comment;
        if (line.is_whole || c == '\0') break;
        /* A pattern's `.` may not match a byte outside ASCII, in the caller's locale. */
        line.text[line.length] = (char)(c & 0x80 ? '?' : c);
    }
    return line;
}

static size_t match(const char *line, const char *pattern) {
    regex_t compiled;
    regmatch_t found;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0) return 0;
    bool matches = regexec(&compiled, line, 1, &found, 0) == 0 && found.rm_so == 0;
    regfree(&compiled);
    return matches ? (size_t)found.rm_eo : 0;
}

size_t lb_match(const lb_scanner *text, const char *pattern) {
    return match(line_at(text).text, pattern);
}

bool lb_is_prose(const lb_scanner *text, size_t length) {
    short_line line = line_at(text);
    line.text[length] = '\0';
    return match(line.text, "([^0-9]|" LABEL ")*$") && !match(line.text, ERROR_REPLY);
}

/* Whether at least a third of the letters, and at least `least`, are ones that no value has. */
static bool has_other_letters(const lb_scanner *text, const char *line, size_t least) {
    size_t letters = 0;
    size_t others = 0;
    for (; *line; line++) {
        if (!lb_is_letter(*line)) continue;
        letters++;
        bool is_in_values = text->letters && strchr(text->letters, *line);
        if (!is_in_values) others++;
    }
    return others >= least && 3 * others >= letters;
}

bool lb_is_title(const lb_scanner *text) {
    short_line line = line_at(text);
    if (!line.is_whole || line.length < 3) return false;
    bool is_rule = line.text[0] != ' ' && strspn(line.text, "-=_*~ ") == line.length;
    if (is_rule) return true;

    bool has_word = has_other_letters(text, line.text, 2) && match(line.text, ".*[a-z]{3}");
    if (!has_word) return false;
    bool has_markup = match(line.text, ".*([<{[#]|```)");
    bool names_lost_value = match(line.text, LB_WORD("nan|null|none|inf"));
    if (has_markup || names_lost_value) return false;
    bool may_be_data = text->damaged && match(line.text, text->damaged);
    return !may_be_data && lb_is_prose(text, line.length);
}

/* The name may be data if it has a digit, or is mostly the letters of values. */
bool lb_names_language(const lb_scanner *text) {
    short_line line = line_at(text);
    bool is_words = has_other_letters(text, line.text, 1) || strcmp(line.text, "none") == 0;
    return is_words && line.is_whole && match(line.text, " ?[{.]*[a-z][^0-9[`]*$");
}

const char *lb_recognise(lb_scanner text) {
    static const struct {
        const char *pattern;
        const char *cause;
    } kinds[] = {
        {"\x1f[?]", "this is a binary file, compressed by gzip; unpack it first"},
        {"pk\3\4|%pdf", "this is a binary document or archive; save the input as plain text"},
        {"[{]\\\\rtf", "this is rich text (RTF); save the input as plain text"},
        {"version https://git-lfs", "this is a Git LFS pointer; run `git lfs pull`"},
        {"gitcrypt", "this file is encrypted by git-crypt; run `git-crypt unlock`"},
        {"<>[<> ]*$|#cxrle|[{]\"puzzle\"",
         "this is a drawing or result that layoutbench wrote; give the input that it came from"},
        {"<[!?a-z].*>", "this is a saved web page or error page, not a puzzle input"},
        {ERROR_REPLY,
         "this is a saved error page or message, not a puzzle input; download it again"},
    };
    while (text.at < text.end && strchr(" \r\n", *text.at)) text.at++;
    for (size_t i = 0; i < LB_COUNT(kinds); i++) {
        if (lb_match(&text, kinds[i].pattern)) return kinds[i].cause;
    }
    size_t length = LB_MIN((size_t)(text.end - text.begin), LB_SHORT_LINE);
    bool has_zero_byte = length > 0 && memchr(text.begin, '\0', length - 1);
    if (!has_zero_byte) return NULL;
    return "this is a binary file, or UTF-16 without a byte order mark; save it as UTF-8";
}
