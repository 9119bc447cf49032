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

/* Made from page/ by embed.cmake. */
extern const unsigned char page_before_data[], page_after_data[];

/* One JSON character per byte, with all that HTML or JSON could act on escaped. */
static void write_bytes(FILE *file, const char *key, const char *text) {
    fprintf(file, "\"%s\":\"", key);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool plain = *byte < 128 && (isalnum(*byte) || strchr(" ._-", *byte));
        fprintf(file, plain ? "%c" : "\\u%04x", *byte);
    }
    fputs("\",\n", file);
}

/* Five bits a character, lowest first; the sixth bit says that more follow. */
static void write_number(simulation *out, uint64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    do {
        putc(digits[(number & 31) | (number > 31 ? 32 : 0)], out->file);
        out->bytes++;
        number >>= 5;
    } while (number);
}

static void write_signed(simulation *out, int64_t number) {
    write_number(out, (uint64_t)(number < 0 ? -2 * number - 1 : 2 * number));
}

/* A tile is its gap from the one before. A gap of 0 starts a row: the changes in r and q follow. */
static void write_tiles(simulation *out, const lb_tile *tiles, size_t count) {
    lb_tile previous = {0, 0};
    for (size_t i = 0; i < count; previous = tiles[i++]) {
        int64_t gap = (int64_t)tiles[i].q - previous.q;
        if (tiles[i].r == previous.r && gap > 0) {
            write_number(out, (uint64_t)gap);
        } else {
            write_number(out, 0);
            write_signed(out, (int64_t)tiles[i].r - previous.r);
            write_signed(out, gap);
        }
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
    if (black.value > PAGE_BYTES - out->bytes) return LB_OVER_LIMIT;

    lb_listing list = lb_list_in_order(job->backend, state, job->memory);
    if (!list.tiles) return LB_NO_MEMORY;
    fprintf(out->file, "%s\n[%zu,\"", black.at ? "," : "", list.count);
    write_tiles(out, list.tiles, list.count);
    fputs("\"]", out->file);
    job->memory->release(job->memory, list.tiles, list.bytes);
    if (out->bytes > PAGE_BYTES) return LB_OVER_LIMIT;
    out->frames++;
    return LB_OK;
}

/* `frames` is how many fit. A page of n days holds n + 2: day 0, and the day after the last. */
static exit_code refuse_size(uint64_t frames) {
    if (frames < 2)
        return FAIL(EXIT_TOO_BIG, "no number of days would fit in a page of %d MiB", PAGE_MIB);
    return FAIL(EXIT_TOO_BIG, "this floor is too large for a page; %" PRIu64 " days would fit",
                frames - 2);
}

exit_code simulator_write(simulation *page, lb_heap *heap, FILE *file) {
    if (strlen(page->steps) > PAGE_BYTES) return refuse_size(0);
    lb_job *job = &page->job;
    page->file = file;
    page->last.at = LB_MIN(page->days, PAGE_DAYS) + 1;
    page->options = (lb_options){sizeof(lb_options), page->last.at, 1};
    *job = (lb_job){job->backend, job->input, &page->options, &heap->allocator,
                    &page->last,  1,          .piece = 1,     .on_progress = write_frame};

    lb_status status = lb_run(job, heap);
    if (status == LB_NO_MEMORY) return refuse_memory(page->given, job, heap);
    if (status == LB_OVER_LIMIT || (status == LB_OK && page->days > PAGE_DAYS))
        return refuse_size(page->frames);
    if (status != LB_OK)
        return FAIL(EXIT_FAILED, "%s failed on day %" PRIu64, job->backend->name, page->frames);
    fprintf(file, "]}%s", (const char *)page_after_data);
    return EXIT_OK;
}
