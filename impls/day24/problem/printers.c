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

    int64_t row = tiles[0].r;
    int64_t column = left;
    for (size_t i = 0; i < count && !ferror(file); i++) {
        for (; row < tiles[i].r; row++) {
            fputc('\n', file);
            column = left;
        }
        int spaces = (int)(doubled_column(tiles[i]) - column);
        fprintf(file, "%*s<>", spaces, "");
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
    int size = 1;
    if (length != 1) size = snprintf(run, sizeof run, "%" PRId64 "%c", length, symbol);
    if (*line_length + size > RLE_LINE) {
        fputc('\n', file);
        *line_length = 0;
    }
    fputs(run, file);
    *line_length += size;
}

/* The box around tiles that are in reading order, in Golly's columns. */
static lb_box golly_box(const lb_tile *tiles, size_t count) {
    if (count == 0) return (lb_box){0};
    int64_t left = golly_column(tiles[0]);
    int64_t right = left;
    for (size_t i = 1; i < count; i++) {
        left = LB_MIN(left, golly_column(tiles[i]));
        right = LB_MAX(right, golly_column(tiles[i]));
    }
    int64_t top = tiles[0].r;
    int64_t bottom = tiles[count - 1].r;
    return (lb_box){.q = left, .r = top, .width = right - left + 1, .height = bottom - top + 1};
}

static bool is_east_of(lb_tile tile, lb_tile other) {
    return tile.r == other.r && tile.q == other.q + 1;
}

static void write_rle(FILE *file, const lb_tile *tiles, size_t count) {
    lb_box box = golly_box(tiles, count);
    fprintf(file, "#CXRLE Pos=%" PRId64 ",%" PRId64 "\n", box.q, box.r);
    fprintf(file, "x = %" PRId64 ", y = %" PRId64 ", rule = B2/S12H\n", box.width, box.height);

    /* Each round writes the line ends ($), white tiles (b) and black tiles (o) of one black run. */
    int line_length = 0;
    int64_t row = box.r;
    int64_t column = box.q;
    size_t first = 0;
    while (first < count) {
        size_t end = first + 1;
        while (end < count && is_east_of(tiles[end], tiles[end - 1])) end++;
        if (tiles[first].r > row) column = box.q;
        write_run(file, tiles[first].r - row, '$', &line_length);
        write_run(file, golly_column(tiles[first]) - column, 'b', &line_length);
        write_run(file, (int64_t)(end - first), 'o', &line_length);
        row = tiles[first].r;
        column = golly_column(tiles[end - 1]) + 1;
        first = end;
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
    {.option = "--history",
     .help = "print `day count` up to that day",
     .last = 100,
     .print_step = print_count},
    {.option = "--draw", .help = "draw the floor of that day", .print_state = print_drawing},
    {.option = "--rle", .help = "write that floor as a Golly pattern", .print_state = print_rle},
    {0},
};
