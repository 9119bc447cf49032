/* Delta debugging. The boldest cuts come first: fewer steps, fewer items, smaller items.
 * Here each item has a line of its own. */
#include "core/check/shrink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct candidate {
    char *text;
    size_t length;
    uint64_t last;
} candidate;

typedef struct shrinker {
    const lb_problem *problem;
    lb_judge *judge;
    void *context;
    candidate best, draft;
    uint64_t *offered; /* hashes */
    size_t offered_count;
    lb_heap heap;
    bool changed, stopped, was_invalid;
} shrinker;

/* Gives a stream for the next candidate's text, which try_draft closes. */
static FILE *start_draft(shrinker *work) {
    work->draft.last = work->best.last;
    return lb_must_have(open_memstream(&work->draft.text, &work->draft.length));
}

static bool is_new(shrinker *work, candidate draft) {
    uint64_t hash = draft.last;
    for (size_t i = 0; i < draft.length; i++) hash = lb_random(&hash) ^ (uint8_t)draft.text[i];
    for (size_t i = 0; i < work->offered_count; i++) {
        if (work->offered[i] == hash) return false;
    }
    work->offered = lb_must_have(realloc(work->offered, (work->offered_count + 1) * sizeof hash));
    work->offered[work->offered_count++] = hash;
    return true;
}

/* The caller releases `input`, whatever this gives. */
static bool parses(shrinker *work, candidate draft, lb_input *input) {
    lb_message message;
    return lb_parse(work->problem->id, draft.text, draft.length, &work->heap.allocator, input,
                    &message) == LB_OK;
}

static bool still_fails(shrinker *work, candidate draft) {
    lb_input input;
    work->was_invalid = !parses(work, draft, &input);
    lb_input_release(&input, &work->heap.allocator);
    if (work->stopped || work->was_invalid || !is_new(work, draft)) return false;
    char *text = lb_must_have(strdup(draft.text));
    for (size_t i = 0; work->problem->is_one_line && i + 1 < draft.length; i++) {
        if (text[i] == '\n') text[i] = ',';
    }
    lb_reply reply = work->judge(work->context, text, draft.last);
    free(text);
    work->stopped = reply == LB_ENOUGH;
    return reply == LB_FAILS;
}

/* Makes the draft the best candidate if it has at most `longest` bytes and still fails. */
static bool try_draft(shrinker *work, FILE *stream, size_t longest) {
    lb_must_have(fclose(stream) == 0 ? work->draft.text : NULL);
    bool kept = work->draft.length <= longest && still_fails(work, work->draft);
    free(kept ? work->best.text : work->draft.text);
    if (kept) work->best = work->draft;
    work->changed |= kept;
    return kept;
}

static size_t next_line(const shrinker *work, size_t at) {
    return at + strcspn(work->best.text + at, "\n") + 1;
}

/* ---- Smaller numbers ------------------------------------------------------------------------ */

typedef enum target { LAST, ONE_NUMBER, EQUAL_NUMBERS } target;

/* Tries `value` as the last step, or in place of the number at byte `at`. */
static bool try_value(shrinker *work, target what, size_t at, uint64_t value) {
    const char *text = work->best.text;
    FILE *draft = start_draft(work);
    if (what == LAST) work->draft.last = value;
    for (size_t line = 0; line < work->best.length; line = next_line(work, line)) {
        size_t length = next_line(work, line) - line;
        bool is_repeat = line > at && strncmp(text + line, text + at, length) == 0;
        if ((what != LAST && line == at) || (what == EQUAL_NUMBERS && is_repeat)) {
            fprintf(draft, "%" PRIu64 "\n", value);
        } else {
            fwrite(text + line, 1, length, draft);
        }
    }
    return try_draft(work, draft, work->best.length);
}

/* Tries the least value, and then bisects. */
static void lower(shrinker *work, target what, size_t at) {
    uint64_t failing = what == LAST ? work->best.last : strtoull(work->best.text + at, NULL, 10);
    uint64_t passing = what == LAST ? work->problem->first : 0;
    for (uint64_t value = passing; value < failing; value = failing - (failing - passing) / 2)
        *(try_value(work, what, at, value) ? &failing : &passing) = value;
}

/* ---- Fewer items, and shorter ones ---------------------------------------------------------- */

/* Tries bytes `from` to `end` without long runs of their units, then shorter ones, down to each
 * unit, but leaves at least one. A unit is a line, or else a character. */
static void drop_units(shrinker *work, size_t from, size_t end, bool lines) {
    size_t count = 0;
    for (size_t at = from; at < end; at++) count += !lines || work->best.text[at] == '\n';
    /* Powers of two, since two characters may belong together. */
    for (size_t run = (size_t)1 << (63 - __builtin_clzll(count | 1)); run > 0; run /= 2) {
        for (size_t at = from; at < end && !work->stopped;) {
            size_t next = at;
            for (size_t i = 0; i < run && next < end; i++)
                next = lines ? next_line(work, next) : next + 1;
            if (at == from && next == end) break;

            FILE *draft = start_draft(work);
            fwrite(work->best.text, 1, at, draft);
            fputs(work->best.text + next, draft);
            if (try_draft(work, draft, work->best.length)) {
                end -= next - at;
            } else {
                at = work->was_invalid && !lines ? at + 1 : next;
            }
        }
    }
}

static void simplify(shrinker *work) {
    lb_input input;
    bool more = parses(work, work->best, &input);
    for (unsigned attempt = 0; more; attempt++) {
        FILE *draft = start_draft(work);
        more = work->problem->simplify(draft, &input, attempt);
        if (try_draft(work, draft, work->best.length - 1)) break;
    }
    lb_input_release(&input, &work->heap.allocator);
}

static void shrink_items(shrinker *work) {
    if (work->problem->simplify) simplify(work);
    for (size_t at = 0; at < work->best.length && !work->stopped; at = next_line(work, at)) {
        if (lb_is_digit(work->best.text[at])) {
            lower(work, EQUAL_NUMBERS, at); /* together, since a repeat is often the cause */
            lower(work, ONE_NUMBER, at);
        } else {
            drop_units(work, at, next_line(work, at) - 1, false);
        }
    }
}

void lb_shrink_text(const lb_problem *problem, const char *text, uint64_t last, bool fixed_size,
                    lb_judge *judge, void *context) {
    shrinker work = {problem, judge, context, .best.last = last,
                     .heap = lb_heap_make(UINT64_MAX, LB_PAGES_SMALL)};
    FILE *lines = lb_must_have(open_memstream(&work.best.text, &work.best.length));
    while (*(text += strspn(text, ",\n"))) {
        size_t length = strcspn(text, ",\n");
        fprintf(lines, "%.*s\n", (int)length, text);
        text += length;
    }
    lb_must_have(fclose(lines) == 0 ? work.best.text : NULL);

    do {
        work.changed = false;
        if (!fixed_size) lower(&work, LAST, 0);
        drop_units(&work, 0, work.best.length, true);
        shrink_items(&work);
    } while (work.changed && !work.stopped);
    free(work.best.text);
    free(work.offered);
}
