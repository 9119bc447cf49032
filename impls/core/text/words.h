/* Tells words from damaged data. In doubt they are data, and so get an error: skipping data would
 * give a wrong answer. Each function looks at the rest of the line, and moves nothing. */
#pragma once

#include "core/text/cursor.h"

/* The most bytes of a line that are looked at. */
enum { LB_SHORT_LINE = 120 };

/* A regular expression for a line that holds one of these words. */
#define LB_WORD(words) "(.*[^a-z])?(" words ")([^a-z]|$)"

/* How many bytes from `at` match a regular expression in small letters, or 0. */
size_t lb_match(const lb_scanner *text, const char *pattern);

/* Whether that many bytes are prose: not an error message, and with no number that may be data. */
bool lb_is_prose(const lb_scanner *text, size_t length);

bool lb_is_title(const lb_scanner *text);

/* Whether this is the name after a code fence, as in "```text". */
bool lb_names_language(const lb_scanner *text);

/* What a refused file really is, such as a web page, or NULL. */
const char *lb_recognise(lb_scanner text);
