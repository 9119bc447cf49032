/* What `auto` means. docs/day15.md and docs/day24.md state these rules in words. */
#include "support/hex.h"

static bool fits(const lb_backend *backend, const lb_input *input, const lb_options *options,
                 uint64_t budget) {
    return backend->estimate(input, options) <= budget;
}

static const lb_backend *choose_day15(const lb_input *input, const lb_options *options,
                                      uint64_t budget) {
    /* Up to here a flat array stays in cache, and anything more is overhead. */
    enum { FLAT_TURNS = 1 << 16 };
    const lb_backend *fastest =
        lb_backend_find(LB_DAY15, options->last <= FLAT_TURNS ? "flat" : "zoned");
    return fits(fastest, input, options, budget) ? fastest : lb_backend_find(LB_DAY15, "compact");
}

static const lb_backend *widest_bitset(void) {
    uint32_t features = lb_cpu_features();
    if (features & LB_AVX512) return lb_backend_find(LB_DAY24, "bitset-avx512");
    if (features & LB_AVX2) return lb_backend_find(LB_DAY24, "bitset-avx2");
    return lb_backend_find(LB_DAY24, features & LB_NEON ? "bitset-neon" : "bitset-scalar");
}

/* Lays squares over the floor, each about as wide as a cluster grows, and asks whether fewer than
 * one in eight holds a tile. */
static bool is_sparse(const lb_input *input, uint64_t days) {
    enum { SQUARES = 64, SPARSE = 8 };
    lb_box box = lb_box_around(input->flips, input->count);
    int64_t cluster = 64 + (int64_t)LB_MIN(days, 1024);
    int64_t clusters_in_box = (box.width / cluster + 1) * (box.height / cluster + 1);
    if (clusters_in_box <= SPARSE) return false;
    if (clusters_in_box / SPARSE > (int64_t)input->count) return true;

    int64_t width = LB_MAX(cluster, box.width / SQUARES + 1);
    int64_t height = LB_MAX(cluster, box.height / SQUARES + 1);
    uint64_t occupied[SQUARES] = {0};
    for (size_t i = 0; i < input->count; i++) {
        lb_tile tile = input->flips[i];
        occupied[(tile.r - box.r) / height] |= UINT64_C(1) << (tile.q - box.q) / width;
    }
    int64_t count = 0;
    for (size_t i = 0; i < SQUARES; i++) count += __builtin_popcountll(occupied[i]);
    return count * SPARSE < (box.width / width + 1) * (box.height / height + 1);
}

const lb_backend *lb_backend_choose(const lb_input *input, const lb_options *options,
                                    uint64_t budget) {
    if (input->puzzle == LB_DAY15) return choose_day15(input, options, budget);
    const lb_backend *bitset = widest_bitset();
    if (!is_sparse(input, options->last) && fits(bitset, input, options, budget)) return bitset;
    return lb_backend_find(LB_DAY24, "tiled");
}
