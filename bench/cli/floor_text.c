/* A floor as text: a drawing, or a pattern for Golly. */
#include <inttypes.h>

#include "cli.h"

enum { RLE_LINE = 70 };

static int64_t doubled_column(lb_tile tile) {
    return 2 * (int64_t)tile.q + tile.r;
}

void write_drawing(FILE *file, const lb_tile *tiles, size_t count) {
    if (count == 0) return;
    int64_t left = INT64_MAX;
    for (size_t i = 0; i < count; i++) left = LB_MIN(left, doubled_column(tiles[i]));

    int64_t row = tiles[0].r, column = left;
    for (size_t i = 0; i < count && !ferror(file); i++) {
        for (; row < tiles[i].r; row++, column = left) fputc('\n', file);
        fprintf(file, "%*s<>", (int)(doubled_column(tiles[i]) - column), "");
        column = doubled_column(tiles[i]) + 2;
    }
    fputc('\n', file);
}

/* Golly shears the other way: its south-east neighbour is (1, 1), and ours is (0, 1). */
static int64_t golly_column(lb_tile tile) {
    return (int64_t)tile.q + tile.r;
}

static void write_run(FILE *file, int64_t length, char symbol, int *line_length) {
    if (length == 0) return;
    char run[24] = {symbol};
    int size = length == 1 ? 1 : snprintf(run, sizeof run, "%" PRId64 "%c", length, symbol);
    if (*line_length + size > RLE_LINE) {
        fputc('\n', file);
        *line_length = 0;
    }
    fputs(run, file);
    *line_length += size;
}

void write_rle(FILE *file, const lb_tile *tiles, size_t count) {
    int64_t left = count ? golly_column(tiles[0]) : 0, right = left - 1;
    for (size_t i = 0; i < count; i++) {
        left = LB_MIN(left, golly_column(tiles[i]));
        right = LB_MAX(right, golly_column(tiles[i]));
    }
    int64_t row = count ? tiles[0].r : 0, height = count ? tiles[count - 1].r - row + 1 : 0;
    fprintf(file, "#CXRLE Pos=%" PRId64 ",%" PRId64 "\n", left, row);
    fprintf(file, "x = %" PRId64 ", y = %" PRId64 ", rule = B2/S12H\n", right - left + 1, height);

    int line_length = 0;
    int64_t column = left;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && tiles[end].r == tiles[first].r &&
               tiles[end].q == tiles[end - 1].q + 1)
            end++;
        if (tiles[first].r > row) column = left;
        write_run(file, tiles[first].r - row, '$', &line_length);
        write_run(file, golly_column(tiles[first]) - column, 'b', &line_length);
        write_run(file, (int64_t)(end - first), 'o', &line_length);
        row = tiles[first].r;
        column = golly_column(tiles[end - 1]) + 1;
    }
    write_run(file, 1, '!', &line_length);
    fputc('\n', file);
}
