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

typedef struct gap_signs {
    bool has_comma;
    bool touches_long_word; /* one of several steps */
} gap_signs;

/* What a first look at the outermost gaps shows. */
typedef struct survey {
    size_t depth;   /* of those gaps */
    bool has_cells; /* other gaps lie deeper, or between lists */

    /* The gaps within a line, and those at a line break, are noted apart. */
    gap_signs in_line;
    gap_signs at_break;
} survey;

typedef struct path_reader {
    lb_scanner *text;
    size_t depth;         /* of the outermost gaps */
    bool by_lines;        /* line breaks part paths even inside a list */
    bool rows_hold_paths; /* a gap within a row parts paths, and not steps */

    size_t count;
    size_t words_in_path;
    lb_gap before_path;
    lb_gap within_path; /* the one after the path's first word */
    size_t margin;      /* one more than the empty cells before a path that is split into steps */
    const char *second_line;
    const char *second_path_in_row;
} path_reader;

/* What must come next, in a step that starts with `first`. */
static const char *expected_in_step(char first) {
    if (first == 'n') return "'e' or 'w' after 'n'";
    if (first == 's') return "'e' or 'w' after 's'";
    return "a step (e, se, sw, w, nw or ne)";
}

static int take_step(lb_scanner *text) {
    char first = lb_peek(text, 0);
    if (first == 'n' || first == 's') text->at++;
    char last = lb_peek(text, 0);
    if (last != 'e' && last != 'w') return lb_refuse_character(text, expected_in_step(first));
    text->at++;
    if (first == 'n') return last == 'e' ? LB_NE : LB_NW;
    if (first == 's') return last == 'e' ? LB_SE : LB_SW;
    return last == 'e' ? LB_E : LB_W;
}

/* Gives the number of steps in the word, or 0 if it is refused. */
static size_t take_word(lb_scanner *text) {
    size_t steps = 0;
    do {
        take_step(text);
        if (text->status != LB_OK) return 0;
        steps++;
    } while (lb_is_letter(lb_peek(text, 0)));
    return steps;
}

/* Notes the gap before the latest word. */
static void note_gap(survey *seen, const lb_scanner *text, bool touches_long_word) {
    const lb_gap *gap = &text->gap;
    /* A gap further out shows that all those before it were inside a cell. */
    if (gap->depth < seen->depth)
        *seen = (survey){.depth = gap->depth, .has_cells = text->values > 2};
    if (gap->depth > seen->depth || gap->closes_list) seen->has_cells = true;
    if (gap->depth > seen->depth) return;

    gap_signs *signs = gap->line_breaks ? &seen->at_break : &seen->in_line;
    if (gap->separator >= LB_COMMA) signs->has_comma = true;
    if (touches_long_word) signs->touches_long_word = true;
}

static survey take_survey(lb_scanner text) {
    survey seen = {.depth = SIZE_MAX};
    lb_message ignored = {0};
    text.message = &ignored;
    size_t steps_before = 0;
    while (lb_next_value(&text)) {
        size_t steps = take_word(&text);
        if (steps == 0) break;
        if (text.values > 1) note_gap(&seen, &text, steps > 1 || steps_before > 1);
        steps_before = steps;
    }
    return seen;
}

static bool refuse_second_path(lb_scanner *text, const char *place) {
    return lb_refuse(text, place,
                     "this could be a second path or more of the last one; give one path a line");
}

static void continue_path(path_reader *paths, bool touches_long_word) {
    lb_scanner *text = paths->text;
    const lb_gap *gap = &text->gap;
    if (touches_long_word) refuse_second_path(text, text->at);
    bool in_inner_list = gap->in_list && gap->depth > paths->depth;
    if (gap->line_breaks && !in_inner_list) refuse_second_path(text, text->at);

    paths->words_in_path++;
    if (paths->words_in_path > 2) {
        /* `e,se w,nw` is two paths whose line break was lost. */
        const lb_gap *usual = &paths->within_path;
        bool on_one_line = !gap->line_breaks && !usual->line_breaks;
        if (on_one_line && gap->separator != usual->separator) refuse_second_path(text, text->at);
        return;
    }
    paths->within_path = *gap;
    if (gap->depth > paths->depth) return;

    /* Empty cells before every path are a table's margin. Before only some, they are lost steps. */
    const lb_gap *before = &paths->before_path;
    size_t empty_cells = gap->separator == LB_TAB ? before->tabs : before->commas;
    size_t margin = 1 + empty_cells;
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
    bool is_set_apart = gap->in_list || gap->has_quote || gap->closes_list;
    if (!is_set_apart) refuse_second_path(text, text->at);
    if (!paths->second_path_in_row) paths->second_path_in_row = text->at;
    return true;
}

size_t day24_read_steps(lb_scanner *text, lb_tile *flips, char *steps) {
    survey seen = take_survey(*text);
    path_reader paths = {
        .text = text,
        .depth = seen.depth,
        .by_lines = seen.in_line.has_comma && !seen.at_break.has_comma,
    };
    size_t length_before = 0;
    while (lb_next_value(text)) {
        bool breaks_only_wrap = text->gap.in_list && !paths.by_lines;
        bool has_long_word =
            seen.in_line.touches_long_word || (breaks_only_wrap && seen.at_break.touches_long_word);
        paths.rows_hold_paths = seen.has_cells || has_long_word;

        /* The word is checked before its place is, since a wrong character is the better clue. */
        const char *word = text->at;
        size_t length = take_word(text);
        if (length == 0) break;
        const char *word_end = text->at;
        text->at = word;

        if (starts_path(&paths)) {
            if (steps && paths.count) *steps++ = '.';
            paths.count++;
            paths.words_in_path = 1;
            paths.before_path = text->gap;
        } else {
            continue_path(&paths, length > 1 || length_before > 1);
        }
        while ((flips || steps) && text->at < word_end) {
            int direction = take_step(text);
            if (steps) *steps++ = (char)('0' + direction);
            if (flips) flips[paths.count - 1] = lb_neighbour(flips[paths.count - 1], direction);
        }
        text->at = word_end;
        length_before = length;
    }
    if (steps) *steps = '.';
    if (paths.second_line && paths.second_path_in_row)
        refuse_second_path(text, paths.second_path_in_row);
    return paths.count;
}

size_t day24_read(lb_scanner *text, void *items) {
    return day24_read_steps(text, items, NULL);
}
