#include "check/write.h"

#include <inttypes.h>

const char *const LB_STEP_NAMES[LB_DIRECTIONS] = {"e", "se", "sw", "w", "nw", "ne"};

static int direction_towards(lb_tile left) {
    if (left.r > 0) return left.q < 0 ? LB_SW : LB_SE;
    if (left.r < 0) return left.q > 0 ? LB_NE : LB_NW;
    return left.q > 0 ? LB_E : LB_W;
}

/* A shortest path; but a blank line flips nothing, so the reference tile is there and back. */
void lb_write_path(FILE *file, lb_tile end) {
    if (end.q == 0 && end.r == 0) fputs("ew", file);
    for (lb_tile at = {0, 0}; at.q != end.q || at.r != end.r;) {
        int direction = direction_towards((lb_tile){end.q - at.q, end.r - at.r});
        fputs(LB_STEP_NAMES[direction], file);
        at = lb_neighbour(at, direction);
    }
}

void lb_write_input(FILE *file, const lb_input *input, const char *line_end) {
    for (size_t i = 0; i < input->count; i++) {
        if (input->puzzle == LB_DAY15) {
            fprintf(file, "%" PRIu32 "%s", input->numbers[i],
                    i + 1 < input->count ? "," : line_end);
        } else {
            lb_write_path(file, input->flips[i]);
            fputs(line_end, file);
        }
    }
}
