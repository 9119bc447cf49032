/* Tells words from damaged data. In doubt they are data, and so get an error: skipping data would
 * give a wrong answer. */
#include <regex.h>
#include <string.h>

#include "core/text/scanner.h"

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
} short_line;

/* The start of the rest of the line, in small letters and without its comment. */
static short_line line_at(const lb_scanner *text) {
    short_line line = {"", 0};
    for (; line.length < LB_SHORT_LINE; line.length++) {
        char c = lb_peek(text, line.length);
        if (!c || c == '\r' || c == '\n' || (c == '#' && lb_peek(text, line.length + 1) == ' '))
            break;
        line.text[line.length] = c;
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
    /* A pattern's `.` may not match a byte outside ASCII, in the caller's locale. */
    for (size_t i = 0; i < length; i++)
        line.text[i] = (char)(line.text[i] & 0x80 ? '?' : line.text[i]);
    line.text[length] = '\0';
    return match(line.text, "([^0-9]|" LABEL ")*$") && !match(line.text, ERROR_REPLY);
}

/* Words have at least two letters that no value has, and those are a third of all. No five of the
 * others stand in a row, or make up the last word. */
static bool has_words(const short_line *line, const char *data_letters) {
    size_t letters = 0, others = 0, run = 0, longest_run = 0;
    bool ends_in_data = false;
    for (size_t i = 0; i < line->length; i++) {
        char c = line->text[i];
        bool is_data = lb_is_letter(c) && data_letters && strchr(data_letters, c);
        run = is_data ? run + 1 : 0;
        longest_run = LB_MAX(longest_run, run);
        if (!lb_is_letter(c)) continue;
        letters++;
        others += !is_data;
        ends_in_data = is_data && (ends_in_data || i == 0 || !lb_is_letter(line->text[i - 1]));
    }
    return others >= 2 && 3 * others >= letters && longest_run < 5 && !ends_in_data;
}

bool lb_is_title(const lb_scanner *text) {
    short_line line = line_at(text);
    char after = lb_peek(text, line.length);
    if (line.length < 3 || line.length == LB_SHORT_LINE ||
        (!after && text->at + line.length < text->end))
        return false;
    if (strpbrk(line.text, "<{[#") || strstr(line.text, "```")) return false;
    if (line.text[0] != ' ' && strspn(line.text, "-=_*~ ") == line.length) return true;
    if (!has_words(&line, text->lookalikes.letters) || !match(line.text, ".*[a-z]{3}"))
        return false;
    if (text->lookalikes.words && match(line.text, text->lookalikes.words)) return false;
    return !match(line.text, "(.*[^a-z])?(nan|null|none|inf)([^a-z]|$)") &&
           lb_is_prose(text, line.length);
}

/* As in "```text". It may be data if it has a digit, or is mostly the letters of values. */
bool lb_names_language(const lb_scanner *text) {
    short_line line = line_at(text);
    const char *data_letters = text->lookalikes.letters ? text->lookalikes.letters : "";
    size_t letters = 0, others = 0;
    for (const char *c = line.text; *c; c++) {
        letters += lb_is_letter(*c);
        others += lb_is_letter(*c) && !strchr(data_letters, *c);
    }
    bool is_words = 3 * others >= letters || strcmp(line.text, "none") == 0;
    return is_words && line.length < LB_SHORT_LINE && match(line.text, " ?[{.]*[a-z][^0-9[`]*$");
}

const char *lb_recognise(const lb_scanner *text) {
    static const char *const kinds[][2] = {
        {"\x1f\x8b", "this is a binary file, compressed by gzip; unpack it first"},
        {"pk\3\4", "this is a binary file (a zip archive, spreadsheet or document); save the "
                   "input as plain text"},
        {"%pdf", "this is a binary file (PDF); save the input as plain text"},
        {"{\\rtf", "this is rich text (RTF); save the input as plain text"},
        {"version https://git-lfs", "this is a Git LFS pointer; run `git lfs pull`"},
        {"<", "this is a saved web page or error page, not a puzzle input"},
    };
    lb_scanner start = *text;
    size_t length = LB_MIN((size_t)(text->end - text->begin), LB_SHORT_LINE);
    if (length > 8 && memcmp(text->begin, "\0GITCRYPT", 9) == 0)
        return "this file is encrypted by git-crypt; run `git-crypt unlock`";

    for (start.at = start.begin;
         start.at < start.end && (*start.at == ' ' || *start.at == '\r' || *start.at == '\n');)
        start.at++;
    short_line line = line_at(&start);
    for (size_t i = 0; i < LB_COUNT(kinds); i++) {
        if (strncmp(line.text, kinds[i][0], strlen(kinds[i][0])) == 0) return kinds[i][1];
    }
    if (length > 0 && memchr(text->begin, '\0', length - 1))
        return "this is a binary file, or UTF-16 without a byte order mark; save it as UTF-8";
    if (match(line.text, ERROR_REPLY))
        return "this is a saved error page or message, not a puzzle input; download it again";
    return NULL;
}
