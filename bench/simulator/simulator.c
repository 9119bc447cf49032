/* The page is fixed text around one JSON object:
 *
 *   {"title": bytes, "backend": bytes, "steps": "012.345.", "frames": [[count, tiles], ...]}
 *
 * A frame lists its black tiles row by row as gaps, which takes about one character a tile and
 * costs nothing for the empty space between clusters. page/frames.js reads it back.
 */
#include "simulator.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "day24/problem/listing.h"

/* What a phone's browser still opens and plays. The bytes are those of the paths and frames. */
enum { PAGE_MIB = 8, PAGE_BYTES = PAGE_MIB << 20, PAGE_DAYS = 10000 };

/* A page of n days holds n + 2 frames, because it also has day 0 and the day after the last. */
enum { EXTRA_FRAMES = 2 };

/* Numbers are written in base 32, lowest digit first. Adding MORE_DIGITS to a digit says that
 * another follows. */
enum { NUMBER_BASE = 32, MORE_DIGITS = 32 };

/* No gap between two tiles is 0, so that number is free to mark the start of a row. */
enum { NEW_ROW = 0 };

/* Made from page/ by embed.cmake. */
extern const unsigned char page_before_data[], page_after_data[];

/* Each byte becomes one JSON character. Whatever HTML or JSON could act on is escaped. */
static void write_bytes(FILE *file, const char *key, const char *text) {
    fprintf(file, "\"%s\":\"", key);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool is_ascii = *byte < 128;
        bool is_plain = is_ascii && (isalnum(*byte) || strchr(" ._-", *byte));
        if (is_plain) {
            putc(*byte, file);
        } else {
            fprintf(file, "\\u%04x", *byte);
        }
    }
    fputs("\",\n", file);
}

static void write_number(simulation *out, uint64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    do {
        uint64_t digit = number % NUMBER_BASE;
        number /= NUMBER_BASE;
        if (number > 0) digit += MORE_DIGITS;
        putc(digits[digit], out->file);
        out->bytes++;
    } while (number > 0);
}

/* Writes 0, -1, 1, -2, 2 as 0, 1, 2, 3, 4, so that a small number is short whatever its sign. */
static void write_signed(simulation *out, int64_t number) {
    int64_t zigzag = number < 0 ? -2 * number - 1 : 2 * number;
    write_number(out, (uint64_t)zigzag);
}

/* A tile is written as its gap from the one before. The first tile of a row is written as NEW_ROW
 * and then the changes in r and q. */
static void write_tiles(simulation *out, const lb_tile *tiles, size_t count) {
    lb_tile previous = {.q = 0, .r = 0};
    for (size_t i = 0; i < count; i++) {
        int64_t gap = (int64_t)tiles[i].q - previous.q;
        int64_t rows_down = (int64_t)tiles[i].r - previous.r;
        if (rows_down == 0 && gap > 0) {
            write_number(out, (uint64_t)gap);
        } else {
            write_number(out, NEW_ROW);
            write_signed(out, rows_down);
            write_signed(out, gap);
        }
        previous = tiles[i];
    }
}

static void write_start(simulation *out) {
    out->frames = 0;
    out->bytes = strlen(out->steps);
    fprintf(out->file, "%s{", (const char *)page_before_data);
    write_bytes(out->file, "title", out->title);
    write_bytes(out->file, "backend", out->job.backend->name);
    write_bytes(out->file, "steps", out->steps);
    fputs("\"frames\":[", out->file);
}

static lb_status write_frame(lb_job *job, const void *state, uint64_t steps) {
    simulation *out = (simulation *)job;
    if (steps == 0) write_start(out);
    lb_answer black = job->backend->result(state);
    /* Each tile takes at least one byte, so a frame may be refused before it is listed. */
    if (black.value > PAGE_BYTES - out->bytes) return LB_OVER_LIMIT;

    lb_listing list = lb_list_in_order(job->backend, state, job->memory);
    if (!list.tiles) return LB_NO_MEMORY;
    if (black.at > 0) putc(',', out->file);
    fprintf(out->file, "\n[%zu,\"", list.count);
    write_tiles(out, list.tiles, list.count);
    fputs("\"]", out->file);
    job->memory->release(job->memory, list.tiles, list.bytes);
    if (out->bytes > PAGE_BYTES) return LB_OVER_LIMIT;
    out->frames++;
    return LB_OK;
}

static exit_code refuse_size(uint64_t frames_that_fit) {
    if (frames_that_fit < EXTRA_FRAMES)
        return FAIL(EXIT_TOO_BIG, "no number of days would fit in a page of %d MiB", PAGE_MIB);
    return FAIL(EXIT_TOO_BIG, "this floor is too large for a page; %" PRIu64 " days would fit",
                frames_that_fit - EXTRA_FRAMES);
}

exit_code simulator_write(simulation *page, lb_heap *heap, FILE *file) {
    if (strlen(page->steps) > PAGE_BYTES) return refuse_size(0);
    lb_job *job = &page->job;
    page->file = file;
    page->last.at = LB_MIN(page->days, PAGE_DAYS) + 1;
    page->options = (lb_options){.size = sizeof(lb_options), .last = page->last.at, .threads = 1};
    *job = (lb_job){
        .backend = job->backend,
        .input = job->input,
        .options = &page->options,
        .memory = &heap->allocator,
        .answers = &page->last,
        .answer_count = 1,
        .piece = 1,
        .on_progress = write_frame,
    };

    lb_status status = lb_run(job, heap);
    if (status == LB_NO_MEMORY) return refuse_memory(page->given, job, heap);
    if (status == LB_OVER_LIMIT) return refuse_size(page->frames);
    if (status != LB_OK)
        return FAIL(EXIT_FAILED, "%s failed on day %" PRIu64, job->backend->name, page->frames);
    if (page->days > PAGE_DAYS) return refuse_size(page->frames);
    fprintf(file, "]}%s", (const char *)page_after_data);
    return EXIT_OK;
}
