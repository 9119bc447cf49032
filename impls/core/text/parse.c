#include "core/text/parse.h"

#include <iconv.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1a };
static const char UTF8_MARK[] = "\ufeff";

static bool starts_with(const char *bytes, size_t length, const char *mark) {
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

/* Fills the scanner's own room with UTF-8, and refuses the text where that stops. */
static void convert_utf16(lb_scanner *text, const char *bytes, size_t length) {
    char *in = (char *)bytes;
    char *out = (char *)text->begin;
    size_t room = (size_t)(text->end - text->begin);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &length, &out, &room);
        iconv_close(converter);
    }
    text->end = out;
    if (length > 0) lb_refuse(text, out, "this can't be read as UTF-16; save the file as UTF-8");
}

lb_status lb_with_text(const lb_problem *problem, const char *bytes, size_t length,
                       lb_allocator *memory, lb_message *message, lb_text_user *use, void *result) {
    /* Windows PowerShell writes UTF-16. Two bytes of it become at most three of UTF-8. */
    bool is_utf16 =
        starts_with(bytes, length, "\xff\xfe") || starts_with(bytes, length, "\xfe\xff");
    const char *begin = length ? bytes : "";
    size_t size = length;
    char *copy = NULL;
    if (is_utf16) {
        size = length / 2 * 3;
        copy = memory->allocate(memory, size);
        if (!copy)
            return LB_FAIL(LB_NO_MEMORY, message, LB_NOWHERE,
                           "decoding UTF-16 needs %zu bytes, which is over the memory budget",
                           size);
        begin = copy;
    }

    lb_scanner text = {
        .begin = begin,
        .at = begin,
        .end = begin + size,
        .letters = problem->letters,
        .damaged = problem->damaged,
        .message = message,
    };
    if (is_utf16) convert_utf16(&text, bytes, length);
    if (starts_with(bytes, length, UTF8_MARK)) {
        text.begin += strlen(UTF8_MARK);
        text.at = text.begin;
    }
    if (text.end > text.begin && text.end[-1] == DOS_END_OF_FILE) text.end--;
    if (text.status == LB_OK) use(problem, &text, memory, result);
    memory->release(memory, copy, size);
    return text.status;
}

static bool is_input_for(const lb_problem *problem, lb_scanner text) {
    lb_message ignored = {0};
    text.message = &ignored;
    text.letters = problem->letters;
    text.damaged = problem->damaged;
    size_t count = problem->read(&text, NULL);
    return count > 0 && text.status == LB_OK;
}

/* To name the wrong kind of file helps more than to name its first wrong character. */
static void name_wrong_file(const lb_problem *problem, const lb_scanner *whole) {
    const lb_place start = {.line = 1, .column = 1};
    const char *kind = lb_recognise(*whole);
    if (kind) lb_message_write(whole->message, start, "%s", kind);
    for (const lb_problem *const *each = lb_problems; *each; each++) {
        const lb_problem *other = *each;
        /* A problem that reads the same kind of items is merely less strict. */
        if (other->items_field == problem->items_field) continue;
        if (is_input_for(other, *whole))
            lb_message_write(whole->message, start, "this looks like an input for %s, not %s",
                             other->title, problem->title);
    }
}

void lb_read_items(const lb_problem *problem, lb_scanner *text, lb_allocator *memory,
                   void *result) {
    lb_scanner again = *text;
    size_t count = problem->read(text, NULL);
    if (count == 0) {
        bool skipped_words = text->message->line != 0;
        lb_refuse(text, text->begin, "the input is empty%s: it holds no %s",
                  skipped_words ? " apart from words" : "", problem->items);
    }
    if (text->status == LB_BAD_INPUT) name_wrong_file(problem, &again);
    if (text->status != LB_OK) return;
    if (problem->most_items && count > problem->most_items) {
        text->status =
            LB_FAIL(LB_OVER_LIMIT, text->message, LB_NOWHERE, "more than the limit of %zu %s",
                    problem->most_items, problem->items);
        return;
    }

    size_t size = count * problem->item_size;
    void *items = memory->allocate(memory, size);
    if (!items) {
        text->status =
            LB_FAIL(LB_NO_MEMORY, text->message, LB_NOWHERE,
                    "the input alone needs %zu bytes, which is over the memory budget", size);
        return;
    }
    problem->read(&again, items);
    *(lb_input *)result = (lb_input){.puzzle = problem->id, .count = count, .held_bytes = size};
    memcpy((char *)result + problem->items_field, (const void *)&items, sizeof items);
}

lb_status lb_parse(lb_puzzle puzzle, const char *text, size_t length, lb_allocator *memory,
                   lb_input *input, lb_message *message) {
    const lb_problem *problem = lb_problem_of(puzzle);
    *input = (lb_input){.puzzle = puzzle};
    message->line = 0;
    message->column = 0;
    message->text[0] = '\0';
    if (!problem) return LB_REFUSE(message, LB_NOWHERE, "this build has no puzzle %d", (int)puzzle);
    if (length > LB_MAX_INPUT_BYTES)
        return LB_FAIL(LB_OVER_LIMIT, message, LB_NOWHERE, "the input is over the limit of %d MiB",
                       (int)(LB_MAX_INPUT_BYTES >> 20));

    if (problem->read_clean && problem->read_clean(text, length, memory, input)) return LB_OK;
    return lb_with_text(problem, text, length, memory, message, lb_read_items, input);
}

void lb_input_release(lb_input *input, lb_allocator *memory) {
    const void *items = input->numbers ? (const void *)input->numbers : input->flips;
    if (input->held_bytes) memory->release(memory, (void *)items, input->held_bytes);
    *input = (lb_input){.puzzle = input->puzzle};
}
