#pragma once

#include <string.h>

#include "core/text/parse.h"

/* Whether Day 24 text gets the same flips or the same error with and without the fast reader. */
static inline bool readers_agree(const char *text, size_t length) {
    lb_heap memory = lb_heap_make(UINT64_MAX, LB_PAGES_AUTO);
    lb_input usual, general = {0};
    lb_message said, expected = {0};
    lb_status status = lb_parse(LB_DAY24, text, length, &memory.allocator, &usual, &said);
    bool same = status == lb_with_text(lb_problem_of(LB_DAY24), text, length, &memory.allocator,
                                       &expected, lb_read_items, &general);

    same = same && said.line == expected.line && said.column == expected.column &&
           strcmp(said.text, expected.text) == 0 && usual.count == general.count &&
           (status != LB_OK || memcmp(usual.flips, general.flips, usual.held_bytes) == 0);
    lb_input_release(&usual, &memory.allocator);
    lb_input_release(&general, &memory.allocator);
    return same && memory.held == 0;
}
