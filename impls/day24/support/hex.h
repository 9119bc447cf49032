/* The geometry of Day 24's floor. */
#pragma once

#include "layoutbench.h"
#include "support/util.h"

enum { LB_E, LB_SE, LB_SW, LB_W, LB_NW, LB_NE, LB_DIRECTIONS };

static inline lb_tile lb_neighbour(lb_tile tile, int direction) {
    static const lb_tile steps[LB_DIRECTIONS] = {
        [LB_E] = {1, 0},  [LB_SE] = {0, 1},  [LB_SW] = {-1, 1},
        [LB_W] = {-1, 0}, [LB_NW] = {0, -1}, [LB_NE] = {1, -1},
    };
    return (lb_tile){tile.q + steps[direction].q, tile.r + steps[direction].r};
}

static inline uint64_t lb_tile_key(lb_tile tile) {
    return (uint64_t)(uint32_t)tile.r << 32 | (uint32_t)tile.q;
}

/* For qsort: north to south, then west to east. */
static inline int lb_reading_order(const void *left, const void *right) {
    const lb_tile *a = left;
    const lb_tile *b = right;
    if (a->r != b->r) return a->r < b->r ? -1 : 1;
    if (a->q != b->q) return a->q < b->q ? -1 : 1;
    return 0;
}

/* A parallelogram of tiles: `q` and `r` are its north-west corner. */
typedef struct lb_box {
    int64_t q, r, width, height;
} lb_box;

/* The smallest box around the tiles; with none, around the origin. */
lb_box lb_box_around(const lb_tile *tiles, size_t count);

static inline lb_box lb_box_widen(lb_box box, int64_t margin) {
    return (lb_box){
        .q = box.q - margin,
        .r = box.r - margin,
        .width = box.width + 2 * margin,
        .height = box.height + 2 * margin,
    };
}

static inline bool lb_box_contains(lb_box outer, lb_box inner) {
    if (inner.q < outer.q || inner.q + inner.width > outer.q + outer.width) return false;
    return inner.r >= outer.r && inner.r + inner.height <= outer.r + outer.height;
}

/* The room to leave around a floor in a bounded grid: half its size, so that moving it to a larger
 * grid is rare, but no more than it can grow, which is a tile a day. */
static inline int64_t lb_room_to_grow(lb_box box, uint64_t days_left) {
    int64_t generous = LB_MAX(128, LB_MIN(box.width, box.height) / 2);
    return LB_MIN(generous, (int64_t)days_left);
}
