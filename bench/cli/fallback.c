#include "fallback.h"

#include "runtime/registry.h"

/* A back end with no preference needs less than the others only while its data stays about as small
 * as the input, as in a game that repeats or a floor of scattered tiles. Stopping it there spares
 * the user a long wait for a second failure. */
enum { TRIAL_BYTES = 4 << 20, TRIAL_BYTES_AN_ITEM = 512 };

fallbacks fallbacks_after(const lb_backend *failed, const lb_input *input,
                          const lb_options *options, uint64_t budget) {
    return (fallbacks){input, options, budget, {failed}, 1, lb_backend_count() > lb_built_in_count};
}

/* Back ends that share an estimate share a layout, and would fail alike. */
static bool was_tried(const fallbacks *self, const lb_backend *backend) {
    for (size_t i = 0; i < self->tried_count; i++) {
        if (self->tried[i]->estimate == backend->estimate) return true;
    }
    return false;
}

/* The root of the lesson is the slowest, so it comes last. */
static uint64_t rank(const lb_backend *backend) {
    return 2 * (uint64_t)backend->preference + (backend->builds_on != NULL);
}

static const lb_backend *best_untried(const fallbacks *self) {
    const lb_backend *best = NULL;
    for (size_t i = 0; i < lb_built_in_count; i++) {
        const lb_backend *backend = lb_built_in[i];
        if (backend->puzzle != self->input->puzzle || lb_backend_skipped(backend)) continue;
        if (!was_tried(self, backend) && (!best || rank(backend) > rank(best))) best = backend;
    }
    return best;
}

const lb_backend *next_fallback(fallbacks *self, lb_heap *heap) {
    uint64_t trial = heap->held + TRIAL_BYTES + TRIAL_BYTES_AN_ITEM * (uint64_t)self->input->count;
    const lb_backend *next = NULL;
    while (self->tried_count < MAX_NAMES && (next = best_untried(self))) {
        self->tried[self->tried_count++] = next;
        uint64_t least = next->estimate(self->input, self->options);
        if (least > self->budget - heap->held) continue;
        heap->budget = next->preference ? self->budget : LB_MIN(trial, self->budget);
        self->held_back |= heap->budget < self->budget;
        if (least <= heap->budget - heap->held) return next;
    }
    heap->budget = self->budget;
    return NULL;
}
