#include "check/oracle.h"

#include <stdlib.h>

/* The number that follows `turn` (counted from 1), found by looking back. */
static uint32_t age_by_search(const uint32_t *spoken, size_t turn) {
    for (size_t earlier = turn - 1; earlier >= 1; earlier--) {
        if (spoken[earlier - 1] == spoken[turn - 1]) return (uint32_t)(turn - earlier);
    }
    return 0;
}

uint32_t *lb_oracle_game(const lb_input *input, size_t turns) {
    uint32_t *spoken = calloc(turns, sizeof *spoken);
    size_t *turn_of = calloc(turns, sizeof *turn_of);
    for (size_t turn = 1; spoken && turn_of && turn <= turns; turn++) {
        if (turn <= input->count) {
            spoken[turn - 1] = input->numbers[turn - 1];
        } else if (turn == input->count + 1) {
            spoken[turn - 1] = age_by_search(spoken, turn - 1);
        } else if (turn_of[spoken[turn - 2]] != 0) {
            spoken[turn - 1] = (uint32_t)(turn - 1 - turn_of[spoken[turn - 2]]);
        }
        if (turn > 1 && spoken[turn - 2] < turns) turn_of[spoken[turn - 2]] = turn - 1;
    }
    if (!turn_of) {
        free(spoken);
        return NULL;
    }
    free(turn_of);
    return spoken;
}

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

lb_floor_print lb_floor_print_of(const lb_tile *tiles, size_t count) {
    lb_floor_print print = {count, 0};
    for (size_t i = 0; i < count; i++) print.hash += scramble(spot_of(tiles[i]));
    return print;
}

static int ascending(const void *a, const void *b) {
    return (*(const spot *)a > *(const spot *)b) - (*(const spot *)a < *(const spot *)b);
}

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
    static const spot moves[7] = {0, 1, -1, ROW, -ROW, ROW - 1, -ROW + 1};
    size_t taken[7] = {0}, next_count = 0;
    for (;;) {
        spot tile = INT64_MAX;
        for (int i = 0; i < 7; i++) {
            if (taken[i] < count && black[taken[i]] + moves[i] < tile)
                tile = black[taken[i]] + moves[i];
        }
        if (tile == INT64_MAX) return next_count;

        bool is_black = false;
        int neighbours = 0;
        for (int i = 0; i < 7; i++) {
            if (taken[i] == count || black[taken[i]] + moves[i] != tile) continue;
            taken[i]++;
            is_black |= i == 0;
            neighbours += i != 0;
        }
        bool flips = is_black ? neighbours == 0 || neighbours > 2 : neighbours == 2;
        if (is_black != flips) next[next_count++] = tile;
    }
}

lb_floor_print *lb_oracle_floor(const lb_input *input, size_t days) {
    lb_floor_print *prints = calloc(days + 1, sizeof *prints);
    spot *black = calloc(input->count + 1, sizeof *black);
    size_t count = black ? first_day(input, black) : 0;

    for (size_t day = 0; prints && black; day++) {
        prints[day].count = count;
        for (size_t i = 0; i < count; i++) prints[day].hash += scramble(black[i]);
        if (day == days) {
            free(black);
            return prints;
        }
        spot *next = malloc((7 * count + 1) * sizeof *next);
        if (next) count = next_day(black, count, next);
        free(black);
        black = next;
    }
    free(prints);
    free(black);
    return NULL;
}
