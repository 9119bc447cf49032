/* What `auto` means. docs/day15.md and docs/day24.md state these rules in words. */
#include "runtime/registry.h"
#include "support/hex.h"

/* Up to here an array with an entry a turn stays in cache, and anything more is overhead. */
enum { SHORT_GAME = 1 << 16 };

/* Up to this many tile-days, a grid takes about a millisecond whatever the floor does. Setting up a
 * tile costs as much as playing it for some days. */
enum { SHORT_FLOOR = 1 << 28, SET_UP_DAYS = 64 };

static bool is_long_job(const lb_input *input, uint64_t last) {
    if (input->puzzle == LB_DAY15) return last > SHORT_GAME;
    lb_box reach = lb_box_widen(lb_box_around(input->flips, input->count), (int64_t)last + 32);
    return (double)reach.width * (double)reach.height * (double)(last + SET_UP_DAYS) > SHORT_FLOOR;
}

static bool is_candidate(const lb_backend *backend, lb_puzzle puzzle) {
    return backend->preference > 0 && backend->puzzle == puzzle && !lb_backend_skipped(backend);
}

const lb_backend *lb_backend_preferred(lb_puzzle puzzle, uint32_t traits) {
    const lb_backend *best = NULL;
    for (size_t i = 0; i < lb_built_in_count; i++) {
        const lb_backend *backend = lb_built_in[i];
        if (!is_candidate(backend, puzzle) || (backend->traits & traits) != traits) continue;
        if (!best || backend->preference > best->preference) best = backend;
    }
    return best;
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
    bool is_long = is_long_job(input, options->last);

    const lb_backend *best = NULL, *asked = NULL;
    bool fits = false;
    for (size_t i = 0; i < lb_built_in_count; i++) {
        const lb_backend *backend = lb_built_in[i];
        if (!is_candidate(backend, input->puzzle)) continue;
        if (best && backend->preference <= best->preference) continue;
        if (is_long != (bool)(backend->traits & LB_FOR_LONG_JOBS)) continue;

        /* An estimate may read the whole floor, so one that back ends share is made once. */
        if (!asked || backend->estimate != asked->estimate)
            fits = backend->estimate(input, options) <= budget;
        asked = backend;
        if (fits) best = backend;
    }
    return best ? best : most_frugal(input);
}
