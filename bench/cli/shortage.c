#include "shortage.h"

#include <inttypes.h>
#include <string.h>

/* The back end with the best chance where this one failed, or NULL. */
static const lb_backend *alternative(const lb_backend *failed, const lb_input *input,
                                     const lb_options *options, uint64_t room) {
    const lb_backend *other = lb_backend_choose(input, options, room);
    bool same_layout =
        failed->family && other->family && strcmp(failed->family, other->family) == 0;
    /* The same box would outgrow the budget again. With no budget, `auto` is at its most frugal. */
    if (same_layout && other->traits & LB_BOUNDED) other = lb_backend_choose(input, options, 0);
    return other != failed && other->estimate(input, options) <= room ? other : NULL;
}

/* An estimate is only what is sure to be needed. A game grows little past it, except for what its
 * starting numbers take. Of a floor, only the start can be known, by making it. */
static bool surely_starts(const lb_backend *backend, const lb_input *input,
                          const lb_options *options, uint64_t room) {
    enum { GROWTH_SLACK = 256 << 10, BYTES_A_START = 48 };
    if (input->puzzle == LB_DAY15) {
        uint64_t least = backend->estimate(input, options);
        return least + least / 4 + GROWTH_SLACK + BYTES_A_START * input->count <= room;
    }
    lb_heap heap = lb_heap_make(room, LB_PAGES_AUTO);
    return lb_solve(backend, input, options, &heap.allocator, NULL, 0) == LB_OK;
}

static const char *way_to_more(const job *work, uint64_t needed) {
    if (needed <= work->budget || work->budget != work->given->max_memory)
        return "give the process more memory";
    return needed <= lb_memory_available() ? "raise --max-memory"
                                           : "raise --max-memory and give the process more memory";
}

static void advise(const job *work, const lb_input *input, const shortage *lack, char *text,
                   size_t size) {
    uint64_t room = work->budget - input->held_bytes;
    const lb_backend *other = lack->others == NONE_TRIED && lack->when != IN_LISTING
                                  ? alternative(lack->backend, input, &work->options, room)
                                  : NULL;
    bool is_floor = work->puzzle == LB_DAY24;
    bool sure =
        other && lack->needed > work->budget && surely_starts(other, input, &work->options, room);
    if (sure && !(is_floor && lack->when == IN_PLAY)) {
        snprintf(text, size, "--backend %s would fit%s", other->name,
                 is_floor ? " the starting floor" : "");
    } else if (other && (sure || !is_floor)) {
        snprintf(text, size, "--backend %s may fit", other->name);
    } else {
        snprintf(text, size, "%s%s or ask for less%s",
                 lack->others == ALL_TRIED ? "no back end would fit, so " : "",
                 way_to_more(work, lack->needed),
                 lack->others == NONE_TRIED ? ", or let --backend auto try the others" : "");
    }
}

exit_code refuse_memory(const job *work, const lb_input *input, const shortage *lack) {
    char when[64], advice[160];
    if (lack->when == AT_START) {
        snprintf(when, sizeof when, "for %" PRIu64 " %ss of this input", work->options.last,
                 unit_of(work));
    } else {
        snprintf(when, sizeof when, "to %s %s %" PRIu64,
                 lack->when == IN_PLAY ? "go past" : "list the black tiles of", unit_of(work),
                 lack->at);
    }
    advise(work, input, lack, advice, sizeof advice);

    size_text need = describe_size(lack->needed), budget = describe_size(work->budget);
    const char *relation = strcmp(need.text, budget.text) == 0 ? "is just over" : "is over";
    return FAIL(EXIT_TOO_BIG, "%s needs at least %s %s, which %s the memory budget of %s; %s",
                lack->backend->name, need.text, when,
                lack->needed > work->budget ? relation : "the system refused within", budget.text,
                advice);
}
