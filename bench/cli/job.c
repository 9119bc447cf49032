#include "job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "progress.h"
#include "runtime/solve.h"
#include "support/clock.h"
#include "support/hex.h"

enum { SEQUENCE_PIECE = 4096 };

typedef struct solver {
    lb_observer observer;
    const job *work;
    const lb_backend *backend;
    lb_heap heap;
    lb_input input;
    bool began;
    uint64_t at;
    exit_code output_code; /* a failure of the output, and not of the back end */
    progress bar;
    FILE *stream;
    outcome *result;
} solver;

static const char *unit_of(const job *work) {
    return work->puzzle == LB_DAY15 ? "turn" : "day";
}

static void digest(outcome *result, uint64_t value) {
    uint64_t state = result->digest ^ value;
    result->digest = lb_random(&state);
}

/* The back end with the best chance where this one failed, or NULL. */
static const lb_backend *alternative(const solver *run, uint64_t room) {
    const lb_options *options = &run->work->options;
    const lb_backend *other = lb_backend_choose(&run->input, options, room);
    const char *family = run->backend->family;
    bool same_layout = family && other->family && strcmp(family, other->family) == 0;
    /* The same box would outgrow the budget again. With no budget, `auto` is at its most frugal. */
    if (same_layout && other->traits & LB_BOUNDED)
        other = lb_backend_choose(&run->input, options, 0);
    return other != run->backend && other->estimate(&run->input, options) <= room ? other : NULL;
}

static void advise(const solver *run, char *text, size_t size) {
    enum { GROWTH_SLACK = 256 << 10 };
    const job *work = run->work;
    uint64_t room = work->budget - run->input.held_bytes;
    const lb_backend *other = alternative(run, room);
    if (!other) {
        snprintf(text, size, "%s%s or ask for less", run->began ? "" : "no back end would fit, so ",
                 work->budget == work->given->max_memory ? "raise --max-memory"
                                                         : "give the process more memory");
        return;
    }
    /* An estimate is only what is sure to be needed. A game grows little past it; a floor may. */
    uint64_t least = other->estimate(&run->input, &work->options);
    bool sure = work->puzzle == LB_DAY15 ? least + least / 4 + GROWTH_SLACK <= room : !run->began;
    snprintf(text, size, "--backend %s %s fit%s", other->name, sure ? "would" : "may",
             sure && work->puzzle == LB_DAY24 ? " the starting floor" : "");
}

static exit_code refuse_memory(const solver *run, uint64_t needed) {
    const job *work = run->work;
    char when[64], advice[96];
    if (run->began) {
        snprintf(when, sizeof when, "to go past %s %" PRIu64, unit_of(work), run->at);
    } else {
        snprintf(when, sizeof when, "for %" PRIu64 " %ss of this input", work->options.last,
                 unit_of(work));
    }
    advise(run, advice, sizeof advice);

    size_text need = describe_size(needed), budget = describe_size(work->budget);
    const char *relation = strcmp(need.text, budget.text) == 0 ? "just over" : "over";
    return FAIL(EXIT_TOO_BIG, "%s needs at least %s %s, which %s%s the memory budget of %s; %s",
                run->backend->name, need.text, when,
                needed > work->budget ? "is " : "the system refused within",
                needed > work->budget ? relation : "", budget.text, advice);
}

static void write_number(FILE *stream, uint32_t number) {
    char digits[10];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
    } while (number /= 10);
    while (count > 0) putc_unlocked(digits[--count], stream);
    putc_unlocked('\n', stream);
}

static lb_status report_progress(lb_observer *observer, const void *state, uint64_t steps) {
    solver *run = (solver *)observer;
    format chosen = run->work->given->format;
    run->began = true;
    run->at += steps;
    for (size_t i = 0; chosen == SEQUENCE && i < steps; i++) {
        digest(run->result, observer->spoken[i]);
        if (run->stream) write_number(run->stream, observer->spoken[i]);
    }
    if (chosen == HISTORY) {
        uint64_t count = run->backend->result(state).value;
        digest(run->result, count);
        if (run->stream) fprintf(run->stream, "%" PRIu64 " %" PRIu64 "\n", run->at, count);
    }
    if (run->stream && ferror(run->stream)) {
        run->output_code = EXIT_FAILED; /* main names the cause */
        return LB_FAILED;
    }
    if (steps > 0) progress_update(&run->bar, run->at);
    uint64_t longest = chosen == HISTORY ? 1 : chosen == SEQUENCE ? SEQUENCE_PIECE : UINT64_MAX;
    observer->piece = LB_MIN(run->bar.piece, longest);
    return LB_OK;
}

static exit_code report_floor(solver *run, const void *state) {
    size_t count = run->backend->result(state).value;
    lb_allocator *memory = &run->heap.allocator;
    size_t size = (count + 1) * sizeof(lb_tile);
    lb_tile *tiles = memory->allocate(memory, size);
    if (!tiles)
        return FAIL(EXIT_TOO_BIG,
                    "listing the %zu black tiles of day %" PRIu64
                    " needs %s in all, which is over the memory budget of %s",
                    count, run->at, describe_size(run->heap.wanted).text,
                    describe_size(run->work->budget).text);
    run->backend->list_tiles(state, tiles);
    qsort(tiles, count, sizeof *tiles, lb_reading_order);
    for (size_t i = 0; i < count; i++) digest(run->result, lb_tile_key(tiles[i]));
    if (run->stream)
        (run->work->given->format == DRAW ? write_drawing : write_rle)(run->stream, tiles, count);
    memory->release(memory, tiles, size);
    return EXIT_OK;
}

static void report_end(lb_observer *observer, const void *state, lb_status status) {
    solver *run = (solver *)observer;
    progress_clear(&run->bar);
    if (status != LB_OK) {
        run->at = run->backend->result(state).at;
        return;
    }
    if (run->backend->threads_used) run->result->threads = run->backend->threads_used(state);
    format chosen = run->work->given->format;
    if (chosen == DRAW || chosen == RLE) run->output_code = report_floor(run, state);
}

static exit_code solve_parsed(solver *run) {
    const job *work = run->work;
    uint64_t room = work->budget - run->heap.held;
    if (!run->backend) run->backend = lb_backend_choose(&run->input, &work->options, room);
    run->result->backend = run->backend;

    uint64_t estimate = run->backend->estimate(&run->input, &work->options);
    if (estimate > room)
        return refuse_memory(run, LB_MIN(estimate, UINT64_MAX / 2) + run->heap.held);

    run->bar =
        progress_start(work->show_progress, run->backend->name, unit_of(work), work->options.last);
    lb_answer *answers = run->result->answers;
    for (size_t i = 0; i < work->answer_count; i++) answers[i].at = work->answers_at[i];
    lb_status status =
        lb_solve_observed(run->backend, &run->input, &work->options, &run->heap.allocator, answers,
                          work->answer_count, &run->observer);
    if (status == LB_OK || run->output_code != EXIT_OK) return run->output_code;
    if (status == LB_NO_MEMORY) return refuse_memory(run, run->heap.wanted);
    return FAIL(exit_code_for(status), "%s failed with status %d after %s %" PRIu64,
                run->backend->name, (int)status, unit_of(work), run->at);
}

exit_code run_job(job *work, const lb_backend *backend, FILE *stream, outcome *result) {
    *result = (outcome){.threads = 1};
    solver run = {.work = work, .backend = backend, .stream = stream, .result = result};
    uint32_t spoken[SEQUENCE_PIECE];
    run.observer = (lb_observer){.on_progress = report_progress, .on_end = report_end};
    if (work->given->format == SEQUENCE) run.observer.spoken = spoken;
    run.heap = lb_heap_make(work->budget, work->given->pages);

    double started = lb_seconds_now();
    exit_code code =
        parse_source(work->puzzle, &work->source, &run.heap, &run.input, work->show_notice);
    work->show_notice = false;
    if (code != EXIT_OK) return code;
    code = solve_parsed(&run);
    lb_input_release(&run.input, &run.heap.allocator);
    result->seconds = lb_seconds_now() - started;
    result->peak_bytes = run.heap.peak;
    return code;
}
