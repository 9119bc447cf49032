#include "job.h"

#include <inttypes.h>

#include "fallback.h"
#include "progress.h"
#include "runtime/listing.h"
#include "runtime/solve.h"
#include "shortage.h"
#include "support/clock.h"
#include "support/hex.h"

enum { SEQUENCE_PIECE = 4096 };

typedef struct solver {
    lb_observer observer;
    const job *work;
    const lb_backend *backend;
    lb_heap heap;
    lb_input input;
    shortage reached;        /* how far this back end has come */
    uint64_t lines_written;  /* by this back end or one that ran out of memory before it */
    lb_status output_status; /* a failure of the output, and not of the back end */
    progress bar;
    FILE *stream;
    outcome *result;
} solver;

static void digest(outcome *result, uint64_t value) {
    uint64_t state = result->digest ^ value;
    result->digest = lb_random(&state);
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

/* Whether the line with this index is the next to write. If so, it counts as written. */
static bool is_due(solver *run, uint64_t line) {
    if (!run->stream || line < run->lines_written) return false;
    run->lines_written++;
    return true;
}

static lb_status report_progress(lb_observer *observer, const void *state, uint64_t steps) {
    solver *run = (solver *)observer;
    format chosen = run->work->given->format;
    uint64_t from = run->reached.at, at = from + steps;
    run->reached.when = IN_PLAY;
    run->reached.at = at;
    for (size_t i = 0; chosen == SEQUENCE && i < steps; i++) {
        digest(run->result, observer->spoken[i]);
        if (is_due(run, from + i)) write_number(run->stream, observer->spoken[i]);
    }
    if (chosen == HISTORY) {
        uint64_t count = run->backend->result(state).value;
        digest(run->result, count);
        if (is_due(run, at)) fprintf(run->stream, "%" PRIu64 " %" PRIu64 "\n", at, count);
    }
    if (run->stream && ferror(run->stream)) return run->output_status = LB_FAILED;
    if (steps > 0) progress_update(&run->bar, at);
    uint64_t longest = chosen == HISTORY ? 1 : chosen == SEQUENCE ? SEQUENCE_PIECE : UINT64_MAX;
    observer->piece = LB_MIN(run->bar.piece, longest);
    return LB_OK;
}

static lb_status report_floor(solver *run, const void *state) {
    lb_allocator *memory = &run->heap.allocator;
    run->reached.when = IN_LISTING;
    lb_listing list = lb_list_in_order(run->backend, state, memory);
    if (!list.tiles) return LB_NO_MEMORY;
    for (size_t i = 0; i < list.count; i++) digest(run->result, lb_tile_key(list.tiles[i]));
    if (run->stream)
        (run->work->given->format == DRAW ? write_drawing : write_rle)(run->stream, list.tiles,
                                                                       list.count);
    memory->release(memory, list.tiles, list.bytes);
    return LB_OK;
}

static void report_end(lb_observer *observer, const void *state, lb_status status) {
    solver *run = (solver *)observer;
    progress_clear(&run->bar);
    if (status != LB_OK) {
        run->reached.at = run->backend->result(state).at;
        return;
    }
    if (run->backend->threads_used) run->result->threads = run->backend->threads_used(state);
    format chosen = run->work->given->format;
    if (chosen == DRAW || chosen == RLE) run->output_status = report_floor(run, state);
}

static lb_status solve_with(solver *run, const lb_backend *backend) {
    const job *work = run->work;
    run->backend = backend;
    run->reached = (shortage){.backend = backend};
    run->output_status = LB_OK;
    *run->result = (outcome){.backend = backend, .threads = 1};

    uint64_t estimate = backend->estimate(&run->input, &work->options);
    if (estimate > run->heap.budget - run->heap.held) {
        run->reached.needed = LB_MIN(estimate, UINT64_MAX / 2) + run->heap.held;
        return LB_NO_MEMORY;
    }
    run->bar =
        progress_start(work->show_progress, backend->name, unit_of(work), work->options.last);
    lb_answer *answers = run->result->answers;
    for (size_t i = 0; i < work->answer_count; i++) answers[i].at = work->answers_at[i];
    lb_status status = lb_solve_observed(backend, &run->input, &work->options, &run->heap.allocator,
                                         answers, work->answer_count, &run->observer);
    run->reached.needed = run->heap.wanted;
    return status == LB_OK ? run->output_status : status;
}

/* Leaves in `reached` the preferred back end that came furthest, if all run out of memory. */
static lb_status solve_with_others(solver *run) {
    fallbacks others =
        fallbacks_after(run->backend, &run->input, &run->work->options, run->work->budget);
    shortage furthest = run->reached;
    for (const lb_backend *next = NULL; (next = next_fallback(&others, &run->heap));) {
        lb_status status = solve_with(run, next);
        if (status != LB_NO_MEMORY) return status;
        if (next->preference && run->reached.at > furthest.at) furthest = run->reached;
    }
    run->reached = furthest;
    run->reached.others = others.held_back ? SOME_TRIED : ALL_TRIED;
    return LB_NO_MEMORY;
}

static exit_code solve_parsed(solver *run, const lb_backend *named) {
    const job *work = run->work;
    uint64_t room = work->budget - run->heap.held;
    lb_status status =
        solve_with(run, named ? named : lb_backend_choose(&run->input, &work->options, room));
    if (status == LB_NO_MEMORY && !named) status = solve_with_others(run);

    if (status == LB_OK) return EXIT_OK;
    if (status == LB_NO_MEMORY) return refuse_memory(work, &run->input, &run->reached);
    if (run->output_status != LB_OK) return EXIT_FAILED; /* main names the cause */
    return FAIL(exit_code_for(status), "%s failed with status %d after %s %" PRIu64,
                run->backend->name, (int)status, unit_of(work), run->reached.at);
}

exit_code run_job(job *work, const lb_backend *backend, FILE *stream, outcome *result) {
    *result = (outcome){.threads = 1};
    solver run = {.work = work, .stream = stream, .result = result};
    uint32_t spoken[SEQUENCE_PIECE];
    run.observer = (lb_observer){.on_progress = report_progress, .on_end = report_end};
    if (work->given->format == SEQUENCE) run.observer.spoken = spoken;
    run.heap = lb_heap_make(work->budget, work->given->pages);

    double started = lb_seconds_now();
    exit_code code =
        parse_source(work->puzzle, &work->source, &run.heap, &run.input, work->show_notice);
    work->show_notice = false;
    if (code != EXIT_OK) return code;
    code = solve_parsed(&run, backend);
    lb_input_release(&run.input, &run.heap.allocator);
    result->seconds = lb_seconds_now() - started;
    result->peak_bytes = run.heap.peak;
    return code;
}
