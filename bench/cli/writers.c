/* Writes inputs and JSON strings. */
#include <inttypes.h>

#include "cli.h"
#include "support/hex.h"

const char *const STEP_NAMES[LB_DIRECTIONS] = {"e", "se", "sw", "w", "nw", "ne"};

void write_json_string(FILE *file, const char *text) {
    fputc('"', file);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            fprintf(file, "\\u%04x", (unsigned)*text);
        } else {
            fputc(*text, file);
        }
    }
    fputc('"', file);
}

static int direction_towards(lb_tile left) {
    if (left.r > 0) return left.q < 0 ? LB_SW : LB_SE;
    if (left.r < 0) return left.q > 0 ? LB_NE : LB_NW;
    return left.q > 0 ? LB_E : LB_W;
}

/* A shortest path; but a blank line flips nothing, so the reference tile is there and back. */
void write_path(FILE *file, lb_tile end) {
    if (end.q == 0 && end.r == 0) fputs("ew", file);
    for (lb_tile at = {0, 0}; at.q != end.q || at.r != end.r;) {
        int direction = direction_towards((lb_tile){end.q - at.q, end.r - at.r});
        fputs(STEP_NAMES[direction], file);
        at = lb_neighbour(at, direction);
    }
}

void write_input(FILE *file, const lb_input *input, const char *line_end) {
    for (size_t i = 0; i < input->count; i++) {
        if (input->puzzle == LB_DAY15) {
            fprintf(file, "%" PRIu32 "%s", input->numbers[i],
                    i + 1 < input->count ? "," : line_end);
        } else {
            write_path(file, input->flips[i]);
            fputs(line_end, file);
        }
    }
}
