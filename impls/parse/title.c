/* Tells the words before the data from damaged data. In doubt they are data, and so get an error:
 * skipping data would give a wrong answer. */
#include <string.h>

#include "parse/parse.h"

enum { MAX_TITLE_LINES = 4, MAX_TITLE_LENGTH = 120 };

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define STEP_LETTERS "ensw"

static const char *const WORDS_BEFORE_A_NUMBER[] = {"day",      "part", "example", "test",
                                                    "december", "dec",  "puzzle",  NULL};
static const char *const WORDS_FOR_DATA[] = {
    "nan",  "null",  "none",  "inf",       "zero",      "one",       "two",       "three", "east",
    "west", "north", "south", "northeast", "northwest", "southeast", "southwest", NULL};

static bool is_among(const char *word, size_t length, const char *const *words) {
    for (; *words; words++) {
        if (strlen(*words) == length && strncmp(word, *words, length) == 0) return true;
    }
    return false;
}

/* What follows the year in `2020-12-15` or `2020 / 15`. */
static size_t length_of_date(const char *text) {
    const char *at = text;
    for (int parts = 0; parts < 2; parts++) {
        size_t gap = strspn(at, " -/"), digits = strspn(at + gap, DIGITS);
        if (gap == strspn(at, " ") || digits != 2) break;
        at += gap + digits;
    }
    return (size_t)(at - text);
}

/* `Day 15`, `Column1` and `2020-12-15` are labels. Any other number may be data. */
static bool numbers_are_labels(const char *line) {
    const char *word = line;
    size_t word_length = 0;
    for (const char *at = line; *at;) {
        size_t letters = strspn(at, LETTERS), digits = strspn(at, DIGITS);
        if (letters) {
            word = at;
            word_length = letters;
        } else if (digits) {
            bool joined = word_length >= 3 && word + word_length == at;
            bool year = digits == 4 && strncmp(at, "2020", 4) == 0;
            if (!joined && !year && !is_among(word, word_length, WORDS_BEFORE_A_NUMBER))
                return false;
            word_length = 0;
            if (year) digits += length_of_date(at + digits);
        } else if (strchr(",;:=", *at)) {
            word_length = 0;
        }
        at += LB_MAX(letters + digits, 1);
    }
    return true;
}

static bool has_real_words(lb_puzzle puzzle, const char *line) {
    size_t letters = 0, other_letters = 0, longest_word = 0, longest_path = 0;
    bool ends_in_path = false;
    for (const char *at = line; *at; at++) {
        size_t word = strspn(at, LETTERS), path = strspn(at, STEP_LETTERS);
        if (word > longest_word && is_among(at, word, WORDS_FOR_DATA)) return false;
        bool starts_word = word > 0 && (at == line || !lb_is_letter(at[-1]));
        if (starts_word) ends_in_path = path == word;
        letters += word > 0;
        other_letters += word > 0 && path == 0;
        longest_word = LB_MAX(longest_word, word);
        longest_path = LB_MAX(longest_path, path);
    }
    if (longest_word < 3) return false;
    if (puzzle == LB_DAY15) return longest_path < longest_word;
    return other_letters >= 2 && 3 * other_letters >= letters && longest_path < 5 && !ends_in_path;
}

static bool is_title(lb_puzzle puzzle, const char *line) {
    bool is_rule = strlen(line) >= 3 && strspn(line, "-=_*~ ") == strlen(line);
    bool is_markup = strpbrk(line, "<{[#") != NULL;
    return is_rule || (!is_markup && !lb_is_error_reply(line) && numbers_are_labels(line) &&
                       has_real_words(puzzle, line));
}

/* Reads up to the end of the line, unless it is too long or too strange for a title. */
static bool read_short_line(lb_text *text, char line[MAX_TITLE_LENGTH + 1]) {
    size_t length = 0;
    for (; !lb_is_line_end(text->current); lb_text_advance(text)) {
        if (length == MAX_TITLE_LENGTH || lb_is_control(text->current)) return false;
        line[length++] = (char)(text->current < 0x7f ? text->current : '?');
    }
    line[length] = '\0';
    return true;
}

void lb_skip_title(lb_puzzle puzzle, lb_text *text, lb_message *notice) {
    lb_place first = LB_NOWHERE;
    for (int lines = 1; lines <= MAX_TITLE_LINES; lines++) {
        lb_text ahead = *text;
        while (ahead.current == ' ' || ahead.current == '\n') lb_text_advance(&ahead);
        lb_place start = ahead.place;
        char line[MAX_TITLE_LENGTH + 1] = "";
        if (!read_short_line(&ahead, line) || !is_title(puzzle, line)) return;

        if (lines == 1) {
            first = start;
            lb_message_write(notice, first, "skipped this line as a title");
        } else {
            lb_message_write(notice, first, "skipped lines %zu to %zu as a title", first.line,
                             start.line);
        }
        *text = ahead;
    }
}

static bool ends_in_lead_in(const char *words, size_t length) {
    static const char *const endings[] = {"input",   "input is",    "input was",
                                          "numbers", "numbers are", "numbers were"};
    for (size_t i = 0; i < LB_COUNT(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length >= ending && strcmp(words + length - ending, endings[i]) == 0) return true;
    }
    return false;
}

bool lb_skip_lead_in(lb_text *text) {
    char words[MAX_TITLE_LENGTH + 1] = "";
    bool found = false;
    lb_text ahead = *text;
    for (size_t length = 0; length < MAX_TITLE_LENGTH && !lb_is_line_end(ahead.current);) {
        if (lb_is_control(ahead.current)) break;
        words[length++] = (char)(ahead.current < 0x7f ? ahead.current : '?');
        lb_text_advance(&ahead);
        if (ahead.current != ' ' && ahead.current != ':') continue;
        if (ends_in_lead_in(words, length) && numbers_are_labels(words) &&
            !lb_is_error_reply(words)) {
            *text = ahead;
            found = true;
        }
    }
    if (found) lb_text_advance(text);
    return found;
}
