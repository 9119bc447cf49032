/* What `auto` means. docs/day15.md and docs/day24.md state these rules in words. */
#include "runtime/registry.h"
#include "support/hex.h"

/* Up to here an array with an entry a turn stays in cache, and anything more is overhead. */
enum { SHORT_GAME = 1 << 16 };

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

static bool is_candidate(const lb_backend *backend, lb_puzzle puzzle) {
    return backend->preference > 0 && backend->puzzle == puzzle && !lb_backend_skipped(backend);
}

/* The last resort: of those that hold no empty space, the one whose memory grows most slowly. */
static const lb_backend *most_frugal(const lb_input *input) {
    lb_options longest = {sizeof longest, input->puzzle == LB_DAY15 ? LB_MAX_TURNS : LB_MAX_DAYS,
                          1};
    const lb_backend *best = NULL;
    for (size_t i = 0; i < lb_built_in_count; i++) {
        const lb_backend *backend = lb_built_in[i];
        if (!is_candidate(backend, input->puzzle) || backend->traits & LB_BOUNDED) continue;
        if (!best || backend->estimate(input, &longest) < best->estimate(input, &longest))
            best = backend;
    }
    return best;
}

const lb_backend *lb_backend_choose(const lb_input *input, const lb_options *options,
                                    uint64_t budget) {
    bool is_game = input->puzzle == LB_DAY15;
    bool is_long = is_game && options->last > SHORT_GAME;
    bool sparse = !is_game && is_sparse(input, options->last);

    const lb_backend *best = NULL, *asked = NULL;
    bool fits = false;
    for (size_t i = 0; i < lb_built_in_count; i++) {
        const lb_backend *backend = lb_built_in[i];
        if (!is_candidate(backend, input->puzzle)) continue;
        if (best && backend->preference <= best->preference) continue;
        if (is_long != (bool)(backend->traits & LB_FOR_LONG_JOBS)) continue;
        if (sparse && backend->traits & LB_BOUNDED) continue;

        /* An estimate may read the whole floor, so one that back ends share is made once. */
        if (!asked || backend->estimate != asked->estimate)
            fits = backend->estimate(input, options) <= budget;
        asked = backend;
        if (fits) best = backend;
    }
    return best ? best : most_frugal(input);
}
