#include "day24/support/hex.h"

LB_INLINE lb_box box_around(const lb_tile *tiles, size_t count) {
    int32_t west = INT32_MAX, east = INT32_MIN, north = INT32_MAX, south = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        west = LB_MIN(west, tiles[i].q);
        east = LB_MAX(east, tiles[i].q);
        north = LB_MIN(north, tiles[i].r);
        south = LB_MAX(south, tiles[i].r);
    }
    return (lb_box){west, north, (int64_t)east - west + 1, (int64_t)south - north + 1};
}

LB_TARGET_AVX2 static lb_box box_around_avx2(const lb_tile *tiles, size_t count) {
    return box_around(tiles, count);
}

lb_box lb_box_around(const lb_tile *tiles, size_t count) {
    if (count == 0) return (lb_box){0, 0, 1, 1};
    return lb_cpu_features() & LB_AVX2 ? box_around_avx2(tiles, count) : box_around(tiles, count);
}
