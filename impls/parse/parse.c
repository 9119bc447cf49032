#include "parse/parse.h"

static lb_status read_data(lb_puzzle puzzle, lb_text text, void *items, size_t *count,
                           lb_message *message) {
    return puzzle == LB_DAY15 ? lb_read_numbers(text, items, count, message)
                              : lb_read_paths(text, items, NULL, count, message);
}

static bool holds_data_of(lb_puzzle puzzle, lb_text text) {
    lb_message ignored = {0};
    size_t count = 0;
    lb_skip_title(puzzle, &text, &ignored);
    return read_data(puzzle, text, NULL, &count, &ignored) == LB_OK && count > 0;
}

/* A wrong kind of file says more than its first wrong character does. */
static void name_wrong_text(lb_puzzle puzzle, lb_text text, lb_message *message) {
    const lb_place start = {1, 1};
    const char *kind = lb_recognise_text(text);
    lb_puzzle other = puzzle == LB_DAY15 ? LB_DAY24 : LB_DAY15;
    if (kind) {
        lb_message_write(message, start, "%s", kind);
    } else if (holds_data_of(other, text)) {
        lb_message_write(message, start, "this looks like an input for Day %d, not Day %d",
                         (int)other, (int)puzzle);
    }
}

static lb_status parse_text(lb_puzzle puzzle, lb_text whole, lb_allocator *memory, lb_input *input,
                            lb_message *message) {
    lb_text text = whole;
    lb_skip_title(puzzle, &text, message);

    size_t count = 0;
    lb_status status = read_data(puzzle, text, NULL, &count, message);
    if (status == LB_OK && count == 0)
        status = LB_REFUSE(message, ((lb_place){1, 1}), "the input is empty%s: it holds no %s",
                           message->line ? " apart from words" : "",
                           puzzle == LB_DAY15 ? "starting numbers" : "paths");
    if (status == LB_BAD_INPUT) name_wrong_text(puzzle, whole, message);
    if (status != LB_OK) return status;

    size_t size = count * (puzzle == LB_DAY15 ? sizeof(uint32_t) : sizeof(lb_tile));
    void *items = memory->allocate(memory, size);
    if (!items)
        return LB_FAIL(LB_NO_MEMORY, message, LB_NOWHERE,
                       "the input alone needs %zu bytes, which is over the memory budget", size);
    read_data(puzzle, text, items, &input->count, message);
    input->numbers = puzzle == LB_DAY15 ? items : NULL;
    input->flips = puzzle == LB_DAY24 ? items : NULL;
    input->held_bytes = size;
    return LB_OK;
}

lb_status lb_parse_general(lb_puzzle puzzle, const char *bytes, size_t length, lb_allocator *memory,
                           lb_input *input, lb_message *message) {
    *input = (lb_input){.puzzle = puzzle};
    *message = (lb_message){0};
    lb_characters characters;
    lb_status status = lb_decode(bytes, length, memory, &characters, message);
    if (status == LB_OK)
        status = parse_text(puzzle, lb_text_open(&characters), memory, input, message);
    lb_characters_release(&characters, memory);

    const char *kind = status == LB_OK ? NULL : lb_recognise_bytes(bytes, length);
    return kind ? LB_REFUSE(message, ((lb_place){1, 1}), "%s", kind) : status;
}

bool lb_parse_steps(const char *bytes, size_t length, lb_allocator *memory, char *steps) {
    lb_characters characters;
    lb_message ignored = {0};
    if (lb_decode(bytes, length, memory, &characters, &ignored) != LB_OK) return false;
    lb_text text = lb_text_open(&characters);
    size_t count = 0;
    lb_skip_title(LB_DAY24, &text, &ignored);
    lb_read_paths(text, NULL, steps, &count, &ignored);
    lb_characters_release(&characters, memory);
    return true;
}

lb_status lb_parse(lb_puzzle puzzle, const char *text, size_t length, lb_allocator *memory,
                   lb_input *input, lb_message *message) {
    *input = (lb_input){.puzzle = puzzle};
    message->line = message->column = 0;
    message->text[0] = '\0';
    if (puzzle != LB_DAY15 && puzzle != LB_DAY24)
        return LB_REFUSE(message, LB_NOWHERE, "the puzzle must be LB_DAY15 or LB_DAY24");
    if (length > LB_MAX_INPUT_BYTES)
        return LB_FAIL(LB_OVER_LIMIT, message, LB_NOWHERE, "the input is over the limit of %d MiB",
                       (int)(LB_MAX_INPUT_BYTES >> 20));

    if (puzzle == LB_DAY24 && lb_read_clean_paths(text, length, memory, input)) return LB_OK;
    return lb_parse_general(puzzle, text, length, memory, input, message);
}

void lb_input_release(lb_input *input, lb_allocator *memory) {
    const void *items = input->puzzle == LB_DAY15 ? (const void *)input->numbers : input->flips;
    if (input->held_bytes) memory->release(memory, (void *)items, input->held_bytes);
    *input = (lb_input){.puzzle = input->puzzle};
}
