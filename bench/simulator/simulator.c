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

#include "runtime/listing.h"
#include "runtime/solve.h"
#include "support/util.h"

/* What a phone's browser still opens and plays. The bytes are those of the paths and frames. */
enum { PAGE_MIB = 8, PAGE_BYTES = PAGE_MIB << 20, PAGE_DAYS = 10000 };

/* Made from page/ by embed.cmake. */
extern const unsigned char page_before_data[], page_after_data[];

typedef struct writer {
    lb_observer observer;
    const simulation *job;
    FILE *file;
    uint64_t frames; /* written whole */
    uint64_t bytes;  /* those that count towards PAGE_BYTES */
} writer;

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
static void write_number(writer *out, uint64_t number) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    do {
        putc(digits[(number & 31) | (number > 31 ? 32 : 0)], out->file);
        out->bytes++;
        number >>= 5;
    } while (number);
}

static void write_signed(writer *out, int64_t number) {
    write_number(out, (uint64_t)(number < 0 ? -2 * number - 1 : 2 * number));
}

/* A tile is its gap from the one before. A gap of 0 starts a row: the changes in r and q follow. */
static void write_tiles(writer *out, const lb_tile *tiles, size_t count) {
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

static lb_status write_frame(lb_observer *observer, const void *state, uint64_t steps) {
    (void)steps;
    writer *out = (writer *)observer;
    const simulation *job = out->job;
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

lb_status simulator_write(const simulation *job, FILE *page, lb_message *message) {
    *message = (lb_message){0};
    writer out = {.job = job, .file = page, .bytes = strlen(job->steps)};
    if (out.bytes > PAGE_BYTES) return too_large(job, 0, message);

    fprintf(page, "%s{", (const char *)page_before_data);
    write_bytes(page, "title", job->title);
    write_bytes(page, "backend", job->backend->name);
    write_steps(page, job->steps);
    fputs("\"frames\":[", page);

    uint64_t days = LB_MIN(job->days, PAGE_DAYS);
    lb_options options = {.size = sizeof options, .last = days + 1, .threads = 1};
    out.observer = (lb_observer){.piece = 1, .on_progress = write_frame};
    lb_status status = lb_solve_observed(job->backend, job->input, &options, job->memory,
                                         &(lb_answer){.at = options.last}, 1, &out.observer);
    if (status == LB_OVER_LIMIT) return too_large(job, out.frames, message);
    if (status != LB_OK) {
        snprintf(message->text, sizeof message->text, "%s %s on day %" PRIu64, job->backend->name,
                 status == LB_NO_MEMORY ? "ran out of memory" : "failed", out.frames);
        return status;
    }
    if (days < job->days) return too_large(job, out.frames, message);

    fprintf(page, "]}%s", (const char *)page_after_data);
    if (fflush(page) == 0 && !ferror(page)) return LB_OK;
    snprintf(message->text, sizeof message->text, "cannot write the page: %s", strerror(errno));
    return LB_FAILED;
}
