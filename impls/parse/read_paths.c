/* Day 24's input, a character at a time: the reader that takes every form and names every error. */
#include "parse/parse.h"
#include "support/hex.h"

/* What may stand between steps: separators, and what a spreadsheet or a printed list adds. */
static bool is_filler(int32_t c) {
    return c == ' ' || c == ',' || c == ';' || c == '"' || c == '[' || c == ']';
}

static lb_status read_step(lb_text *text, int *direction, lb_message *message) {
    int32_t first = text->current;
    bool diagonal = first == 'n' || first == 's';
    if (diagonal) lb_text_advance(text);

    if (text->current != 'e' && text->current != 'w') {
        if (!diagonal) return lb_text_unexpected(text, "a step (e, se, sw, w, nw or ne)", message);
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

typedef struct path {
    lb_tile end;
    size_t length;
} path;

static lb_status read_line(lb_text *text, path *walked, char *steps, lb_message *message) {
    size_t steps_in_word = 0, long_words = 0;
    lb_place word = text->place;
    while (!lb_is_line_end(text->current)) {
        if (is_filler(text->current)) {
            lb_text_advance(text);
            steps_in_word = 0;
            word = text->place;
            continue;
        }
        int direction = 0;
        lb_status status = read_step(text, &direction, message);
        if (status != LB_OK) return status;

        /* `e, se, w` is one path, but `esew nwwswee` is two whose line break was lost. */
        if (++steps_in_word == 2 && ++long_words == 2)
            return LB_REFUSE(message, word,
                             "this looks like a second path on the same line; give one a line");
        if (steps) steps[walked->length] = (char)('0' + direction);
        walked->end = lb_neighbour(walked->end, direction);
        walked->length++;
    }
    return LB_OK;
}

lb_status lb_read_paths(lb_text text, lb_tile *flips, char *steps, size_t *count,
                        lb_message *message) {
    *count = 0;
    for (; text.current != LB_END; lb_text_advance(&text)) {
        path walked = {{0, 0}, 0};
        lb_status status = read_line(&text, &walked, steps, message);
        if (status != LB_OK) return status;
        if (walked.length == 0) continue;

        if (flips) flips[*count] = walked.end;
        ++*count;
        if (steps) {
            steps += walked.length;
            *steps++ = '\n';
        }
    }
    if (steps) *steps = '\0';
    return LB_OK;
}
