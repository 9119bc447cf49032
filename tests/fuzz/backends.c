/* Every back end against the oracle. The bytes are a puzzle, a size, and then numbers or tiles. */
#include <stdio.h>
#include <stdlib.h>

#include "core/check/check.h"
#include "day24/problem/parts.h"

enum { MOST_BYTES = 120 };

static lb_case case_from(const uint8_t *data, size_t size) {
    bool is_game = data[0] % 2;
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    lb_tile tile = {0, 0};
    for (size_t i = 2; i + 1 < size; i += 2) {
        if (is_game) {
            fprintf(file, "%u\n", (unsigned)data[i] << data[i + 1] % 25);
            continue;
        }
        /* Mostly a short hop, since tiles must be near each other to live. */
        int scale = data[i] % 8 == 0 ? 1 : 64;
        tile = (lb_tile){tile.q + (data[i] - 128) / scale, tile.r + (data[i + 1] - 128) / scale};
        day24_write_path(file, tile);
    }
    fclose(file);
    uint64_t last = is_game ? 1 + ((uint64_t)data[1] << data[0] / 2 % 8) : data[1] % 20;
    lb_case test = lb_case_from(lb_problem_of(is_game ? LB_DAY15 : LB_DAY24),
                                &(lb_edge_case){"fuzzed", last, .text = text}, 0);
    free(text);
    return test;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4 || size > MOST_BYTES) return 0;
    lb_case test = case_from(data, size);
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle != test.input.puzzle || lb_backend_skipped(backend)) continue;
        lb_verdict verdict = lb_check(backend, &test);
        if (verdict.outcome == LB_AGREED) continue;
        fprintf(stderr, "%s: %s\n", backend->name, verdict.how);
        abort();
    }
    lb_case_free(&test);
    return 0;
}
