/* A floor as text: its counts, a drawing, or a pattern for Golly. */
#include <inttypes.h>

#include "day24/problem/listing.h"
#include "day24/problem/parts.h"

enum { RLE_LINE = 70 };

static int64_t doubled_column(lb_tile tile) {
    return 2 * (int64_t)tile.q + tile.r;
}

static void write_drawing(FILE *file, const lb_tile *tiles, size_t count) {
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

static void write_rle(FILE *file, const lb_tile *tiles, size_t count) {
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

typedef void tile_writer(FILE *file, const lb_tile *tiles, size_t count);

static lb_status print_tiles(tile_writer *write, FILE *file, const lb_backend *backend,
                             const void *state, lb_allocator *memory) {
    lb_listing list = lb_list_in_order(backend, state, memory);
    if (!list.tiles) return LB_NO_MEMORY;
    write(file, list.tiles, list.count);
    memory->release(memory, list.tiles, list.bytes);
    return LB_OK;
}

static lb_status print_drawing(FILE *file, const lb_backend *backend, const void *state,
                               lb_allocator *memory) {
    return print_tiles(write_drawing, file, backend, state, memory);
}

static lb_status print_rle(FILE *file, const lb_backend *backend, const void *state,
                           lb_allocator *memory) {
    return print_tiles(write_rle, file, backend, state, memory);
}

static void print_count(FILE *file, lb_answer day) {
    fprintf(file, "%" PRIu64 " %" PRIu64 "\n", day.at, day.value);
}

const lb_printer DAY24_PRINTERS[] = {
    {"--history", "print `day count` up to that day", 100, .print_step = print_count},
    {"--draw", "draw the floor of that day", 0, .print_state = print_drawing},
    {"--rle", "write that floor as a Golly pattern", 0, .print_state = print_rle},
    {0},
};
