/* A property of the parser: however a known input is wrapped, quoted, bracketed and cut, it is read
 * as that input or refused. A cut counts only where it can be seen: inside a wrapper. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "layoutbench.h"
#include "support/util.h"

enum { ROUNDS = 20000, MOST_VALUES = 5, MOST_STEPS = 4, ROOM = 1024 };

typedef struct wrapper {
    const char *open, *close;
} wrapper;

static const wrapper NOTHING = {"", ""};
static const wrapper QUOTES[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"`", "`"}};
static const wrapper BRACKETS[] = {{"[", "]"}, {"(", ")"}, {"{", "}"}, {"[\n", "\n]"}};
static const wrapper FENCES[] = {{"```", "```"}, {"```\n", "\n```"}, {"```text\n", "\n```"}};
static const wrapper SENTENCE = {"My input is ", "."};
static const char *const SEPARATORS[] = {",", ", ", ";", " ", "\t", "\n", ",\n  ", "\r\n"};

typedef struct written {
    char text[ROOM];
    int depth[ROOM]; /* how many wrappers a cut before this byte would break */
    size_t length;
    int open;
    int open_quotes[3];
    bool nests_like_quotes; /* as in ""a","b"", where a cut can leave a sound pair */
} written;

static uint64_t seed;

static size_t below(size_t limit) {
    return lb_random(&seed) % limit;
}

#define PICK(array) ((array)[below(LB_COUNT(array))])

static void put(written *out, const char *text) {
    for (; *text; text++) {
        out->depth[out->length] = out->open;
        out->text[out->length++] = *text;
    }
}

static void count_quote(written *out, wrapper around, int change) {
    const char *kinds = "\"'`";
    int mark = strcmp(around.open, "“") == 0 ? '"' : around.open[0];
    const char *kind = mark ? strchr(kinds, mark) : NULL;
    if (kind) out->nests_like_quotes |= (out->open_quotes[kind - kinds] += change) > 1;
}

static void open_wrapper(written *out, wrapper around) {
    count_quote(out, around, 1);
    put(out, around.open);
    out->open += around.open[0] != '\0';
}

/* A cut within the wrapper's own characters may leave another wrapper, so none is made there. */
static void close_wrapper(written *out, wrapper around) {
    if (!around.close[0]) return;
    size_t start = out->length;
    put(out, around.close);
    for (size_t i = start + 1; i < out->length; i++) out->depth[i] = 0;
    out->open--;
    count_quote(out, around, -1);
}

static wrapper pick_wrapper(void) {
    size_t kind = below(3);
    return kind == 0 ? NOTHING : kind == 1 ? PICK(QUOTES) : PICK(BRACKETS);
}

static bool is_bracket(wrapper around) {
    return around.open[0] && strchr("[({", around.open[0]);
}

static bool breaks_line(const char *separator) {
    return strchr(separator, '\n') != NULL;
}

/* Writes starting numbers, and gives them as plain text in `clean`. */
static void write_game(written *out, char *clean) {
    wrapper list = pick_wrapper(), cell = below(2) ? NOTHING : PICK(QUOTES);
    const char *separator = PICK(SEPARATORS);
    bool in_sentence = below(4) == 0;
    if (in_sentence) put(out, SENTENCE.open);
    open_wrapper(out, list);
    for (size_t i = 0, count = 2 + below(MOST_VALUES - 1); i < count; i++) {
        char number[8];
        snprintf(number, sizeof number, "%zu", below(21));
        clean += snprintf(clean, sizeof number + 1, "%s,", number);
        put(out, i ? separator : "");
        open_wrapper(out, cell);
        put(out, number);
        close_wrapper(out, cell);
    }
    close_wrapper(out, list);
    if (in_sentence) put(out, SENTENCE.close);
}

static void write_floor(written *out, char *clean) {
    static const char *const steps[] = {"e", "se", "sw", "w", "nw", "ne"};
    wrapper list = pick_wrapper(), path = pick_wrapper();
    const char *between_steps = below(2) ? "" : PICK(SEPARATORS), *between_paths;
    if (!is_bracket(path) && breaks_line(between_steps)) between_steps = ",";
    wrapper step = between_steps[0] && below(2) ? PICK(QUOTES) : NOTHING;
    /* Nothing would show where a bare path ends, if it ended as its steps do. */
    do between_paths = PICK(SEPARATORS);
    while (!path.open[0] && between_steps[0] && between_paths[0] == between_steps[0]);

    open_wrapper(out, list);
    for (size_t i = 0, count = 2 + below(MOST_VALUES - 1); i < count; i++) {
        put(out, i ? between_paths : "");
        open_wrapper(out, path);
        /* Likewise, paths that all had one step would look like one path. */
        for (size_t j = 0, length = (i == 0) + 1 + below(MOST_STEPS); j < length; j++) {
            const char *name = PICK(steps);
            clean = stpcpy(clean, name);
            put(out, j ? between_steps : "");
            open_wrapper(out, step);
            put(out, name);
            close_wrapper(out, step);
        }
        close_wrapper(out, path);
        clean = stpcpy(clean, "\n");
    }
    close_wrapper(out, list);
}

/* Gives whether the text was read, and fails if it was read as anything but `clean`. */
static bool is_read(lb_puzzle puzzle, const char *text, size_t length, const char *clean) {
    lb_heap heap = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input got, wanted;
    lb_message message;
    if (lb_parse(puzzle, text, length, &heap.allocator, &got, &message) != LB_OK) {
        if (!message.line) cr_assert_fail("no place for: %.*s", (int)length, text);
        return false;
    }
    bool same =
        lb_parse(puzzle, clean, strlen(clean), &heap.allocator, &wanted, &message) == LB_OK &&
        got.count == wanted.count &&
        (puzzle == LB_DAY15 ? !memcmp(got.numbers, wanted.numbers, got.held_bytes)
                            : !memcmp(got.flips, wanted.flips, got.held_bytes));
    lb_input_release(&got, &heap.allocator);
    lb_input_release(&wanted, &heap.allocator);
    if (!same) cr_assert_fail("misread:\n%.*s\nwhich is:\n%s", (int)length, text, clean);
    return true;
}

static void check(lb_puzzle puzzle, void (*write)(written *, char *)) {
    seed = puzzle;
    size_t read = 0, cuts = 0;
    for (int round = 0; round < ROUNDS; round++) {
        written out = {0};
        char clean[ROOM] = "";
        wrapper fence = below(3) ? NOTHING : PICK(FENCES);
        open_wrapper(&out, fence);
        write(&out, clean);
        close_wrapper(&out, fence);
        read += is_read(puzzle, out.text, out.length, clean);

        size_t at = below(out.length);
        if (out.depth[at] == 0 || out.nests_like_quotes) continue;
        cuts++;
        is_read(puzzle, out.text, at, clean);
        is_read(puzzle, out.text + at, out.length - at, clean);
    }
    /* Refusing everything would have the property too. */
    cr_assert_gt(read, ROUNDS / 2);
    cr_assert_gt(cuts, ROUNDS / 2);
}

Test(wrapping, a_game_is_read_rightly_or_refused) {
    check(LB_DAY15, write_game);
}

Test(wrapping, a_floor_is_read_rightly_or_refused) {
    check(LB_DAY24, write_floor);
}
