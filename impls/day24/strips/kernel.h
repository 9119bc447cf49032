/* A kernel is the inner loops for one instruction set. The rest of the strip code is compiled once,
 * and calls them through this table, once for many rows. They know only words and planes.
 *
 * Every count and range of rows that they are given is in whole vectors. */
#pragma once

#include "day24/strips/layout.h"

/* Works out the next day for `rows` rows of a strip. The pointers are to the first of those rows in
 * plane 0. It also reads the row and the plane on either side. */
typedef void step_loop(const word *before, word *after, ptrdiff_t plane_size, int32_t rows);

typedef struct kernel {
    int32_t vector_rows; /* the words in a vector */

    step_loop *step;       /* goes from the first row to the last */
    step_loop *step_north; /* does the same work, from the last row to the first */

    /* Narrows `within` to the first and last row that have, in either buffer and in any plane, a
     * black tile among the bits of `mask`. The pointers are to the start of a strip. */
    range (*find_black)(const word *today, const word *tomorrow, ptrdiff_t plane_size, range within,
                        word mask);

    /* Counts the black tiles in `rows` rows of one plane. */
    uint64_t (*count_black)(const word *words, int32_t rows);
} kernel;
