/* The one tokenizer. It finds each value of an input, and describes the gap that leads up to it.
 *
 * Nothing in a gap is mere filler. A quote or bracket without its partner shows that the input was
 * cut, an empty cell that a value was lost, and a change of separator that two lists were joined.
 *
 * This header brings in all that a problem's reader needs.
 */
#pragma once

#include "core/text/cursor.h"
#include "core/text/messages.h"
#include "core/text/words.h"

/* Moves to the next value, past any title above the first. It gives false at the end of the text,
 * and after a failure. */
bool lb_next_value(lb_scanner *text);

/* Takes a whole number from 0 to 4294967295, or refuses what stands there. */
uint32_t lb_take_number(lb_scanner *text);

/* Moves past that many bytes of prose, but refuses a `#` straight before a digit among them. */
void lb_skip_words(lb_scanner *text, size_t length);
