/* Day 24, solved plainly. */
#include <stdlib.h>

#include "day24/problem/parts.h"

/* A floor is a sorted list of spots. A spot is a tile as one number, in which a step is a sum. */
typedef int64_t spot;
#define ROW (INT64_C(1) << 32)

static spot spot_of(lb_tile tile) {
    return tile.r * ROW + tile.q;
}

static uint64_t scramble(spot at) {
    uint64_t mixed = ((uint64_t)at + 1) * UINT64_C(0xff51afd7ed558ccd);
    mixed = (mixed ^ mixed >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
    return mixed ^ mixed >> 29;
}

/* A sum, so that the order of the tiles does not matter. */
lb_status day24_fingerprint(const lb_backend *backend, const void *state, lb_allocator *memory,
                            uint64_t *print) {
    size_t count = backend->result(state).value;
    size_t bytes = (count + 1) * sizeof(lb_tile);
    lb_tile *tiles = memory->allocate(memory, bytes);
    if (!tiles) return LB_NO_MEMORY;
    backend->list_tiles(state, tiles);
    *print = 0;
    for (size_t i = 0; i < count; i++) *print += scramble(spot_of(tiles[i]));
    memory->release(memory, tiles, bytes);
    return LB_OK;
}

static int ascending(const void *left, const void *right) {
    spot a = *(const spot *)left;
    spot b = *(const spot *)right;
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

/* The list itself, and a copy that is moved in each of the six directions. */
enum { COPIES = 7 };

static size_t first_day(const lb_input *input, spot *black) {
    for (size_t i = 0; i < input->count; i++) black[i] = spot_of(input->flips[i]);
    qsort(black, input->count, sizeof *black, ascending);
    size_t count = 0;
    for (size_t i = 0; i < input->count; i++) {
        if (count > 0 && black[count - 1] == black[i]) {
            count--;
        } else {
            black[count++] = black[i];
        }
    }
    return count;
}

/* The list moved by one step is still sorted. Merging seven such copies, one of them unmoved,
 * visits each tile that is black or next to black, and shows how many neighbours it has. */
static size_t next_day(const spot *black, size_t count, spot *next) {
    static const spot moves[COPIES] = {0, 1, -1, ROW, -ROW, ROW - 1, -ROW + 1};
    size_t taken[COPIES] = {0};
    size_t next_count = 0;
    for (;;) {
        spot tile = INT64_MAX;
        for (int i = 0; i < COPIES; i++) {
            if (taken[i] < count) tile = LB_MIN(tile, black[taken[i]] + moves[i]);
        }
        if (tile == INT64_MAX) return next_count;

        bool is_black = false;
        int neighbours = 0;
        for (int i = 0; i < COPIES; i++) {
            if (taken[i] == count || black[taken[i]] + moves[i] != tile) continue;
            taken[i]++;
            if (i == 0) {
                is_black = true;
            } else {
                neighbours++;
            }
        }
        bool stays_black = is_black && (neighbours == 1 || neighbours == 2);
        bool turns_black = !is_black && neighbours == 2;
        if (stays_black || turns_black) next[next_count++] = tile;
    }
}

void day24_oracle(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints) {
    spot *black = lb_must_have(calloc(input->count + 1, sizeof *black));
    size_t count = first_day(input, black);
    for (uint64_t day = 0; day <= last; day++) {
        if (day > 0) {
            spot *next = lb_must_have(malloc((COPIES * count + 1) * sizeof *next));
            count = next_day(black, count, next);
            free(black);
            black = next;
        }
        values[day] = count;
        for (size_t i = 0; i < count; i++) prints[day] += scramble(black[i]);
    }
    free(black);
}
