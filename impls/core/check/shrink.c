/* Delta debugging. The boldest cuts come first: fewer steps, fewer items, smaller items.
 * Here each item has a line of its own. */
#include "core/check/shrink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/check/must.h"

typedef struct candidate {
    char *text;
    size_t length;
    uint64_t last;
} candidate;

typedef struct shrinker {
    const lb_problem *problem;
    lb_judge *judge;
    void *context;
    candidate best;    /* the smallest that fails */
    candidate draft;   /* the next to try */
    uint64_t *offered; /* a hash of each candidate that the judge has seen */
    size_t offered_count;
    lb_heap heap;
    bool changed;     /* this round has found a better candidate */
    bool stopped;     /* the judge has had enough */
    bool was_invalid; /* the latest draft could not be read */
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
    size_t bytes = (work->offered_count + 1) * sizeof hash;
    work->offered = lb_must_have(realloc(work->offered, bytes));
    work->offered[work->offered_count++] = hash;
    return true;
}

/* The caller releases `input`, whatever this gives. */
static bool parses(shrinker *work, candidate draft, lb_input *input) {
    lb_message message;
    lb_allocator *memory = &work->heap.allocator;
    lb_status status =
        lb_parse(work->problem->id, draft.text, draft.length, memory, input, &message);
    return status == LB_OK;
}

/* Turns every line break but the last into a comma. */
static void join_lines(char *text, size_t length) {
    for (size_t i = 0; i + 1 < length; i++) {
        if (text[i] == '\n') text[i] = ',';
    }
}

static bool still_fails(shrinker *work, candidate draft) {
    lb_input input;
    work->was_invalid = !parses(work, draft, &input);
    lb_input_release(&input, &work->heap.allocator);
    if (work->stopped || work->was_invalid || !is_new(work, draft)) return false;
    char *text = lb_must_have(strdup(draft.text));
    if (work->problem->is_one_line) join_lines(text, draft.length);
    lb_reply reply = work->judge(work->context, text, draft.last);
    free(text);
    work->stopped = reply == LB_ENOUGH;
    return reply == LB_FAILS;
}

/* Makes the draft the best candidate if it has at most `longest` bytes and still fails. */
static bool try_draft(shrinker *work, FILE *stream, size_t longest) {
    lb_must_close(stream, &work->draft.text);
    if (work->draft.length > longest || !still_fails(work, work->draft)) {
        free(work->draft.text);
        return false;
    }
    free(work->best.text);
    work->best = work->draft;
    work->changed = true;
    return true;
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
        bool is_the_number = what != LAST && line == at;
        bool is_repeat =
            what == EQUAL_NUMBERS && line > at && strncmp(text + line, text + at, length) == 0;
        if (is_the_number || is_repeat) {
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
    uint64_t value = passing;
    while (value < failing) {
        if (try_value(work, what, at, value)) {
            failing = value;
        } else {
            passing = value;
        }
        value = failing - (failing - passing) / 2;
    }
}

/* ---- Fewer items, and shorter ones ---------------------------------------------------------- */

typedef enum unit { LINES, CHARACTERS } unit;

/* Where a run of `count` units from `at` ends, but no further than `end`. */
static size_t end_of_run(const shrinker *work, size_t at, size_t end, size_t count, unit kind) {
    if (kind == CHARACTERS) return LB_MIN(at + count, end);
    for (size_t i = 0; i < count && at < end; i++) at = next_line(work, at);
    return at;
}

static size_t count_units(const shrinker *work, size_t from, size_t end, unit kind) {
    if (kind == CHARACTERS) return end - from;
    size_t count = 0;
    for (size_t at = from; at < end; at = next_line(work, at)) count++;
    return count;
}

static bool try_without(shrinker *work, size_t from, size_t end) {
    FILE *draft = start_draft(work);
    fwrite(work->best.text, 1, from, draft);
    fputs(work->best.text + end, draft);
    return try_draft(work, draft, work->best.length);
}

/* Tries to drop runs of units from the bytes `from` to `end`: first long runs, and at last single
 * units. At least one unit is left. */
static void drop_units(shrinker *work, size_t from, size_t end, unit kind) {
    /* Each run is a power of two, since two characters may belong together. */
    size_t count = count_units(work, from, end, kind);
    size_t longest_run = 1;
    while (2 * longest_run <= count) longest_run *= 2;

    for (size_t run = longest_run; run > 0; run /= 2) {
        size_t at = from;
        while (at < end && !work->stopped) {
            size_t next = end_of_run(work, at, end, run, kind);
            if (at == from && next == end) break;

            if (try_without(work, at, next)) {
                end -= next - at;
            } else if (kind == CHARACTERS && work->was_invalid) {
                at++; /* the cut may have split such a pair */
            } else {
                at = next;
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
            drop_units(work, at, next_line(work, at) - 1, CHARACTERS);
        }
    }
}

/* Makes the first candidate, with each item on a line of its own. */
static candidate split_into_lines(const char *text, uint64_t last) {
    candidate split = {.last = last};
    FILE *lines = lb_must_have(open_memstream(&split.text, &split.length));
    text += strspn(text, ",\n");
    while (*text) {
        size_t length = strcspn(text, ",\n");
        fprintf(lines, "%.*s\n", (int)length, text);
        text += length;
        text += strspn(text, ",\n");
    }
    lb_must_close(lines, &split.text);
    return split;
}

void lb_shrink_text(const lb_problem *problem, const char *text, uint64_t last, bool fixed_size,
                    lb_judge *judge, void *context) {
    shrinker work = {
        .problem = problem,
        .judge = judge,
        .context = context,
        .best = split_into_lines(text, last),
        .heap = lb_heap_make(UINT64_MAX, LB_PAGES_SMALL),
    };

    do {
        work.changed = false;
        if (!fixed_size) lower(&work, LAST, 0);
        drop_units(&work, 0, work.best.length, LINES);
        shrink_items(&work);
    } while (work.changed && !work.stopped);
    free(work.best.text);
    free(work.offered);
}
