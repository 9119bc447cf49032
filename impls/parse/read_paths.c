/* Day 24's input, a character at a time: the reader that takes every form and names every error.
 *
 * A word is steps with nothing between them. A row is the words of a line or, in brackets, of a
 * list. A row of single steps, like `e, se, w`, is one path. In any other row, like
 * `"esew", "e,se", "w"`, each word or quoted cell is a path. Whatever could be read in two ways is
 * refused.
 */
#include "parse/parse.h"
#include "parse/punctuation.h"
#include "support/hex.h"

#define A_STEP "a step (e, se, sw, w, nw or ne)"

typedef struct path_reader {
    lb_text text;
    lb_punctuation seen;
    lb_message *message;

    lb_tile *flips;
    char *steps;
    size_t count;

    size_t words_in_row, words_in_path, steps_in_last_word;
    bool row_holds_paths;
    bool list_goes_by_lines; /* commas part the words of a line, but never two lines */
    lb_gap before_path, within_path;

    /* Some rows are clear only if the rest of the input is unlike them. */
    size_t lines_with_paths; /* a list counts once, however many lines it spans */
    bool has_list_of_paths, has_split_path;
    size_t empty_columns; /* before the first path that is split into steps */
    lb_place second_path_on_line, path_across_lines;
} path_reader;

static lb_status read_step(lb_text *text, int *direction, lb_message *message) {
    int32_t first = text->current;
    bool diagonal = first == 'n' || first == 's';
    if (diagonal) lb_text_advance(text);

    if (text->current != 'e' && text->current != 'w') {
        if (!diagonal) return lb_text_unexpected(text, A_STEP, message);
        return lb_text_unexpected(
            text, first == 'n' ? "'e' or 'w' after 'n'" : "'e' or 'w' after 's'", message);
    }
    bool east = text->current == 'e';
    *direction = east ? LB_E : LB_W;
    if (first == 'n') *direction = east ? LB_NE : LB_NW;
    if (first == 's') *direction = east ? LB_SE : LB_SW;
    lb_text_advance(text);
    return LB_OK;
}

/* Adds the word's steps to the latest path. */
static lb_status read_word(path_reader *paths) {
    for (paths->steps_in_last_word = 0; lb_is_letter(paths->text.current);
         paths->steps_in_last_word++) {
        int direction = 0;
        lb_status status = read_step(&paths->text, &direction, paths->message);
        if (status != LB_OK) return status;
        if (paths->steps) *paths->steps++ = (char)('0' + direction);
        if (paths->flips)
            paths->flips[paths->count - 1] =
                lb_neighbour(paths->flips[paths->count - 1], direction);
    }
    lb_after_value(&paths->seen);
    return LB_OK;
}

/* Stops at the next word or at the end. */
static lb_status read_gap(path_reader *paths) {
    lb_punctuation *seen = &paths->seen;
    while (!lb_is_letter(paths->text.current) && paths->text.current != LB_END) {
        if (paths->text.current == '\n' && seen->cell.line) {
            /* Only the quote around the whole input may span lines. */
            if (paths->count > 1 || seen->depth > 0)
                return LB_REFUSE(paths->message, seen->cell,
                                 "this quote is not closed on its line; is the path cut short?");
            seen->cell = LB_NOWHERE;
        }
        lb_status status = lb_read_punctuation(seen, &paths->text, A_STEP, paths->message);
        if (status != LB_OK) return status;
    }
    return LB_OK;
}

static bool starts_list(const path_reader *paths) {
    const lb_gap *gap = &paths->seen.gap;
    return paths->count == 0 || gap->first_bracket || gap->break_outside_brackets;
}

static bool starts_row(const path_reader *paths) {
    return starts_list(paths) || (paths->list_goes_by_lines && paths->seen.gap.line_break);
}

static bool word_is_one_step(lb_text text) {
    if (text.current == 'n' || text.current == 's') lb_text_advance(&text);
    lb_text_advance(&text);
    return !lb_is_letter(text.current);
}

/* Looks from a row's second word to its end, to learn what kind of row it is. */
static lb_status look_ahead(path_reader *paths) {
    path_reader ahead = *paths;
    ahead.flips = NULL;
    ahead.steps = NULL;
    bool comma_in_line = false, comma_at_break = false;
    paths->row_holds_paths = paths->steps_in_last_word > 1;
    while (ahead.text.current != LB_END && !starts_row(&ahead)) {
        const lb_gap *gap = &ahead.seen.gap;
        comma_in_line |= gap->commas && !gap->line_break;
        comma_at_break |= gap->commas && gap->line_break;
        paths->row_holds_paths |= lb_in_same_cell(&ahead.seen) || !word_is_one_step(ahead.text);
        lb_status status = read_word(&ahead);
        if (status == LB_OK) status = read_gap(&ahead);
        if (status != LB_OK) return status;
    }
    paths->list_goes_by_lines |= paths->seen.depth > 0 && comma_in_line && !comma_at_break;
    return LB_OK;
}

static lb_status refuse_second_path(const path_reader *paths, lb_place place) {
    return LB_REFUSE(paths->message, place,
                     "this could be a second path or more of the last one; give one path a line");
}

static void start_path(path_reader *paths) {
    const lb_gap *gap = &paths->seen.gap;
    if (paths->count == 0 || gap->break_outside_brackets) paths->lines_with_paths++;
    if (paths->count > 0 && !gap->line_break && !paths->second_path_on_line.line)
        paths->second_path_on_line = paths->text.place;

    if (paths->steps && paths->count > 0) *paths->steps++ = '\n';
    if (paths->flips) paths->flips[paths->count] = (lb_tile){0, 0};
    paths->count++;
    paths->words_in_path = 1;
    paths->before_path = *gap;
}

static lb_status start_row(path_reader *paths) {
    const lb_gap *gap = &paths->seen.gap;
    bool list_to_list =
        lb_is_closing_bracket(gap->first_bracket) && lb_is_opening_bracket(gap->last_bracket);
    if (paths->count > 0 && gap->first_bracket && !gap->break_outside_brackets && !list_to_list)
        return LB_REFUSE(paths->message, paths->text.place,
                         "steps stand both inside and beside a list; give one path a line");
    paths->words_in_row = 1;
    start_path(paths);
    return LB_OK;
}

static lb_status start_next_path_of_row(path_reader *paths) {
    const lb_punctuation *seen = &paths->seen;
    /* An inner list should hold steps. And `esew, w` could be either one path or two. */
    if (seen->depth > 1) return refuse_second_path(paths, paths->text.place);
    if (!seen->gap.line_break) {
        bool both_long = paths->steps_in_last_word > 1 && !word_is_one_step(paths->text);
        if (!seen->gap.quotes && !(seen->depth == 1 && both_long))
            return refuse_second_path(paths, paths->text.place);
        lb_status status = lb_check_gap(&seen->gap, paths->text.place, "path", paths->message);
        if (status != LB_OK) return status;
    }
    paths->has_list_of_paths = true;
    start_path(paths);
    return LB_OK;
}

/* Empty cells before every path are a table's margin. Before only some, they are lost steps. */
static lb_status check_margin(path_reader *paths) {
    const lb_gap *before = &paths->before_path;
    size_t empty = paths->seen.gap.separator == LB_TAB ? before->tabs : before->commas;
    if (paths->has_split_path && empty != paths->empty_columns)
        return LB_REFUSE(paths->message, ((lb_place){paths->text.place.line, 1}),
                         "this path starts in another column than the first; is a step missing?");
    paths->has_split_path = true;
    paths->empty_columns = empty;
    return LB_OK;
}

static lb_status continue_path(path_reader *paths) {
    const lb_gap *gap = &paths->seen.gap;
    lb_place place = paths->text.place;
    if (paths->steps_in_last_word > 1 || !word_is_one_step(paths->text))
        return refuse_second_path(paths, place);
    lb_status status = lb_check_gap(gap, place, "step", paths->message);
    if (status != LB_OK) return status;

    if (gap->line_break && (paths->seen.depth == 1 || !gap->commas))
        paths->path_across_lines = paths->path_across_lines.line ? paths->path_across_lines : place;
    if (++paths->words_in_path == 2) {
        paths->within_path = *gap;
        return paths->words_in_row == 2 ? check_margin(paths) : LB_OK;
    }
    /* `e,se w,nw` is two paths whose line break was lost. */
    const lb_gap *usual = &paths->within_path;
    bool same_separator =
        gap->separator == usual->separator || gap->line_break || usual->line_break;
    return same_separator && gap->quotes == usual->quotes ? LB_OK
                                                          : refuse_second_path(paths, place);
}

/* Decides which path the next word belongs to. */
static lb_status place_word(path_reader *paths) {
    if (starts_list(paths)) paths->list_goes_by_lines = false;
    if (starts_row(paths)) return start_row(paths);

    if (++paths->words_in_row == 2) {
        bool went_by_lines = paths->list_goes_by_lines;
        lb_status status = look_ahead(paths);
        if (status != LB_OK) return status;
        /* If the list turns out to go by lines, this row ends sooner than was looked. */
        if (starts_row(paths)) return start_row(paths);
        if (paths->list_goes_by_lines && !went_by_lines) look_ahead(paths);
    }
    bool same_path = !paths->row_holds_paths || lb_in_same_cell(&paths->seen);
    return same_path ? continue_path(paths) : start_next_path_of_row(paths);
}

static lb_status check_whole_input(const path_reader *paths) {
    lb_status status = lb_check_closed(&paths->seen, &paths->text, paths->message);
    if (status != LB_OK) return status;
    if (paths->second_path_on_line.line && paths->lines_with_paths > 1)
        return refuse_second_path(paths, paths->second_path_on_line);
    if (paths->path_across_lines.line && (paths->count == 1 || paths->has_list_of_paths))
        return refuse_second_path(paths, paths->path_across_lines);
    return LB_OK;
}

lb_status lb_read_paths(lb_text text, lb_tile *flips, char *steps, size_t *count,
                        lb_message *message) {
    path_reader paths = {.text = text, .message = message, .flips = flips, .steps = steps};
    lb_status status = read_gap(&paths);
    while (status == LB_OK && paths.text.current != LB_END) {
        status = place_word(&paths);
        if (status == LB_OK) status = read_word(&paths);
        if (status == LB_OK) status = read_gap(&paths);
    }
    if (paths.steps && paths.count > 0) *paths.steps++ = '\n';
    if (paths.steps) *paths.steps = '\0';
    *count = paths.count;
    return status == LB_OK ? check_whole_input(&paths) : status;
}
