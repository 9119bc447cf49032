/* Day 24's input, a word at a time: the reader that takes every form and names every error.
 *
 * A word is steps with nothing between them. The question at each gap is whether it parts two paths
 * or two steps of one path:
 *
 *   - A gap inside an inner list or a quoted cell parts steps, as in `"e,se", "w"`.
 *   - A line break parts paths, unless it only wraps a list.
 *   - The other gaps lie within a row, and all mean the same. A row of single steps, like
 *     `e, se, w`, is one path. In any other row, like `"esew", "w"`, they part paths.
 *
 * Whatever could be read in two ways is refused.
 */
#include "day24/problem/parts.h"

/* What a first look at the outermost gaps shows. */
typedef struct survey {
    size_t depth;
    bool comma_in_line, comma_at_break;
    bool has_cells, long_word_in_line, long_word_at_break;
} survey;

typedef struct path_reader {
    lb_scanner *text;
    size_t depth;
    bool by_lines, rows_hold_paths;

    size_t count, words_in_path;
    lb_gap before_path, within_path;
    size_t margin; /* one more than the empty cells before a path that is split into steps */
    const char *second_line, *second_path_in_row;
} path_reader;

static int take_step(lb_scanner *text) {
    char first = lb_peek(text, 0);
    bool is_diagonal = first == 'n' || first == 's';
    text->at += is_diagonal;
    char last = lb_peek(text, 0);
    if (last != 'e' && last != 'w')
        return lb_refuse_character(text, !is_diagonal   ? "a step (e, se, sw, w, nw or ne)"
                                         : first == 'n' ? "'e' or 'w' after 'n'"
                                                        : "'e' or 'w' after 's'");
    text->at++;
    if (first == 'n') return last == 'e' ? LB_NE : LB_NW;
    if (first == 's') return last == 'e' ? LB_SE : LB_SW;
    return last == 'e' ? LB_E : LB_W;
}

/* Gives the number of steps in the word, or 0 if it is refused. */
static size_t take_word(lb_scanner *text) {
    size_t steps = 0;
    for (; text->status == LB_OK && (steps == 0 || lb_is_letter(lb_peek(text, 0))); steps++)
        take_step(text);
    return text->status == LB_OK ? steps : 0;
}

static survey take_survey(lb_scanner text) {
    survey seen = {.depth = SIZE_MAX};
    text.message = &(lb_message){0};
    for (size_t steps = 0, before = 0; lb_next_value(&text) && (steps = take_word(&text));
         before = steps) {
        const lb_gap *gap = &text.gap;
        if (text.values == 1) continue;

        if (gap->depth < seen.depth) seen = (survey){gap->depth, .has_cells = text.values > 2};
        seen.has_cells |= gap->depth > seen.depth || gap->closes_list;
        if (gap->depth > seen.depth) continue;
        *(gap->line_breaks ? &seen.comma_at_break : &seen.comma_in_line) |=
            gap->separator >= LB_COMMA;
        *(gap->line_breaks ? &seen.long_word_at_break : &seen.long_word_in_line) |=
            steps > 1 || before > 1;
    }
    return seen;
}

static bool refuse_second_path(lb_scanner *text, const char *place) {
    return lb_refuse(text, place,
                     "this could be a second path or more of the last one; give one path a line");
}

static void continue_path(path_reader *paths, bool touches_long_word) {
    lb_scanner *text = paths->text;
    const lb_gap *gap = &text->gap, *usual = &paths->within_path, *before = &paths->before_path;
    if (touches_long_word) refuse_second_path(text, text->at);
    if (gap->line_breaks && !(gap->in_list && gap->depth > paths->depth))
        refuse_second_path(text, text->at);
    if (++paths->words_in_path > 2) {
        /* `e,se w,nw` is two paths whose line break was lost. */
        if (gap->separator != usual->separator && !gap->line_breaks && !usual->line_breaks)
            refuse_second_path(text, text->at);
        return;
    }
    paths->within_path = *gap;
    if (gap->depth > paths->depth) return;

    /* Empty cells before every path are a table's margin. Before only some, they are lost steps. */
    size_t margin = 1 + (gap->separator == LB_TAB ? before->tabs : before->commas);
    if (paths->margin && margin != paths->margin)
        lb_refuse(text, text->at,
                  "this path starts in another column than the first; is a step missing?");
    paths->margin = margin;
}

static bool starts_path(path_reader *paths) {
    lb_scanner *text = paths->text;
    const lb_gap *gap = &text->gap;
    if (paths->count == 0) return true;
    if (gap->depth > paths->depth) return false;
    if (gap->line_breaks && (paths->by_lines || !gap->in_list)) {
        paths->second_line = text->at;
        return true;
    }
    if (!paths->rows_hold_paths) return false;
    if (gap->closes_list != gap->opens_list)
        lb_refuse(text, text->at,
                  "steps stand both inside and beside a list; give one path a line");
    if (!gap->in_list && !gap->has_quote && !gap->closes_list) refuse_second_path(text, text->at);
    if (!paths->second_path_in_row) paths->second_path_in_row = text->at;
    return true;
}

size_t day24_read_steps(lb_scanner *text, lb_tile *flips, char *steps) {
    survey seen = take_survey(*text);
    path_reader paths = {text, seen.depth, .by_lines = seen.comma_in_line && !seen.comma_at_break};
    for (size_t length = 0, before = 0; lb_next_value(text); before = length) {
        bool wraps = text->gap.in_list && !paths.by_lines;
        paths.rows_hold_paths =
            seen.has_cells || seen.long_word_in_line || (wraps && seen.long_word_at_break);

        /* A wrong character says more than the place of its word does, so it is looked for first.
         */
        const char *word = text->at;
        if (!(length = take_word(text))) break;
        const char *word_end = text->at;
        text->at = word;

        if (starts_path(&paths)) {
            if (steps && paths.count) *steps++ = '.';
            paths.count++;
            paths.words_in_path = 1;
            paths.before_path = text->gap;
        } else {
            continue_path(&paths, length > 1 || before > 1);
        }
        while ((flips || steps) && text->at < word_end) {
            int direction = take_step(text);
            if (steps) *steps++ = (char)('0' + direction);
            if (flips) flips[paths.count - 1] = lb_neighbour(flips[paths.count - 1], direction);
        }
        text->at = word_end;
    }
    if (steps) *steps = '.';
    if (paths.second_line && paths.second_path_in_row)
        refuse_second_path(text, paths.second_path_in_row);
    return paths.count;
}

size_t day24_read(lb_scanner *text, void *items) {
    return day24_read_steps(text, items, NULL);
}
