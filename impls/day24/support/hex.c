#include "day24/support/hex.h"

LB_INLINE lb_box box_around(const lb_tile *tiles, size_t count) {
    int32_t west = INT32_MAX;
    int32_t east = INT32_MIN;
    int32_t north = INT32_MAX;
    int32_t south = INT32_MIN;
    for (size_t i = 0; i < count; i++) {
        west = LB_MIN(west, tiles[i].q);
        east = LB_MAX(east, tiles[i].q);
        north = LB_MIN(north, tiles[i].r);
        south = LB_MAX(south, tiles[i].r);
    }
    return (lb_box){
        .q = west,
        .r = north,
        .width = (int64_t)east - west + 1,
        .height = (int64_t)south - north + 1,
    };
}

LB_TARGET_AVX2 static lb_box box_around_avx2(const lb_tile *tiles, size_t count) {
    return box_around(tiles, count);
}

lb_box lb_box_around(const lb_tile *tiles, size_t count) {
    if (count == 0) return (lb_box){.width = 1, .height = 1};
    if (lb_cpu_features() & LB_AVX2) return box_around_avx2(tiles, count);
    return box_around(tiles, count);
}
