/* The parts of lb_parse. Each reader runs twice: without an array, to check and count, and then
 * with one of exactly the right size. */
#pragma once

#include "parse/text.h"

/* Day 15. `numbers` may be NULL. `message` arrives empty or with the notice of a title. */
lb_status lb_read_numbers(lb_text text, uint32_t *numbers, size_t *count, lb_message *message);

/* Day 24. `flips` and `steps` may be NULL. `steps` receives a line for each flip, of digits 0 to 5
 * for e, se, sw, w, nw and ne, and a final NUL: at most two bytes more than the text. */
lb_status lb_read_paths(lb_text text, lb_tile *flips, char *steps, size_t *count,
                        lb_message *message);

/* The fast reader for Day 24. It gives false, with nothing allocated, for anything but plain valid
 * lines, and never reports an error itself. */
bool lb_read_clean_paths(const char *bytes, size_t length, lb_allocator *memory, lb_input *input);

/* Moves past the title lines above the data, if any, and leaves a notice. */
void lb_skip_title(lb_puzzle puzzle, lb_text *text, lb_message *notice);

/* Moves past words that lead up to the starting numbers, as in `My input is 0,3,6.`, if it can. */
bool lb_skip_lead_in(lb_text *text);

/* What a refused file really is, such as a web page, or NULL. */
const char *lb_recognise_bytes(const char *bytes, size_t length);
const char *lb_recognise_text(lb_text text);

/* Whether a line in small letters reads like a server's or a program's complaint. */
bool lb_is_error_reply(const char *line);

/* lb_parse without the fast reader. */
lb_status lb_parse_general(lb_puzzle puzzle, const char *bytes, size_t length, lb_allocator *memory,
                           lb_input *input, lb_message *message);

/* Fills `steps` as lb_read_paths does, from a Day 24 input that lb_parse took. It gives false if
 * there is no memory to decode the input. */
bool lb_parse_steps(const char *bytes, size_t length, lb_allocator *memory, char *steps);
