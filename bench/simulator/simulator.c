/* The page is fixed text around one JSON object:
 *
 *   {"title": bytes, "backend": bytes, "steps": "012.345.", "frames": [[count, tiles], ...]}
 *
 * A frame lists its black tiles row by row as gaps, which takes about one character a tile and
 * costs nothing for the empty space between clusters. page/frames.js reads it back.
 */
#include "simulator.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "core/message.h"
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

static void write_steps(FILE *file, const char *steps) {
    fputs("\"steps\":\"", file);
    for (; *steps; steps++) putc(*steps == '\n' ? '.' : *steps, file);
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
    write_steps(out->file, out->steps);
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
static lb_status too_large(const simulation *job, uint64_t frames, lb_message *message) {
    if (frames < 2) {
        snprintf(message->text, sizeof message->text,
                 "this input is too large for a page of %d MiB: no number of days would fit",
                 PAGE_MIB);
    } else {
        snprintf(message->text, sizeof message->text,
                 "%" PRIu64 " days of this floor are too large for a page; %" PRIu64
                 " days would fit",
                 job->days, frames - 2);
    }
    return LB_OVER_LIMIT;
}

lb_status simulator_write(simulation *page, lb_heap *heap, FILE *file, lb_message *message) {
    *message = (lb_message){0};
    if (strlen(page->steps) > PAGE_BYTES) return too_large(page, 0, message);

    uint64_t days = LB_MIN(page->days, PAGE_DAYS);
    lb_answer last = {.at = days + 1};
    page->file = file;
    page->options = (lb_options){sizeof(lb_options), last.at, 1};
    page->job = (lb_job){
        page->job.backend, page->job.input,           &page->options, &heap->allocator, &last, 1,
        .piece = 1,        .on_progress = write_frame};
    lb_status status = lb_run(&page->job, heap);
    page->job.answers = NULL;
    if (status == LB_OVER_LIMIT || (status == LB_OK && days < page->days))
        return too_large(page, page->frames, message);
    if (status != LB_OK)
        return LB_FAIL(status, message, LB_NOWHERE, "%s failed on day %" PRIu64,
                       page->job.backend->name, page->frames);

    fprintf(file, "]}%s", (const char *)page_after_data);
    if (fflush(file) == 0 && !ferror(file)) return LB_OK;
    return LB_FAIL(LB_FAILED, message, LB_NOWHERE, "cannot write the page: %s", strerror(errno));
}
