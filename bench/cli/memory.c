/* A job's memory budget, and what the user is told when it is not enough. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"

uint64_t memory_budget(const arguments *given) {
    uint64_t available = lb_memory_available();
    return LB_MIN(given->max_memory, available);
}

/* The choice of `auto`, if that is another layout and can at least start. */
static const lb_backend *alternative(const lb_job *job, uint64_t room) {
    const lb_backend *other = lb_backend_choose(job->input, job->options, room);
    if (other->estimate == job->backend->estimate) return NULL;
    lb_heap heap = lb_heap_make(room, LB_PAGES_AUTO);
    lb_job start = {other, job->input, job->options, .memory = &heap.allocator};
    return other->estimate(job->input, job->options) <= room && lb_play(&start) == LB_OK ? other
                                                                                         : NULL;
}

static const char *way_to_more(const arguments *given, uint64_t needed, uint64_t budget) {
    if (needed <= budget || budget != given->max_memory) return "give the process more memory";
    return needed <= lb_memory_available() ? "raise --max-memory"
                                           : "raise --max-memory and give the process more memory";
}

exit_code refuse_memory(const arguments *given, const lb_job *job, const lb_heap *heap) {
    char when[64], advice[128] = "";
    const char *unit = given->problem->unit;
    if (job->stage == LB_STARTING) {
        snprintf(when, sizeof when, "for %" PRIu64 " %ss of this input", job->options->last, unit);
    } else {
        snprintf(when, sizeof when, "to %s %s %" PRIu64,
                 job->stage == LB_PLAYING ? "go past" : "print", unit, job->at);
    }
    if (!job->fell_back && job->stage != LB_ENDING) {
        const lb_backend *other = alternative(job, heap->budget - heap->held);
        snprintf(advice, sizeof advice, ", or let --backend auto try the others%s%s%s",
                 other ? " (" : "", other ? other->name : "", other ? " may fit)" : "");
    }
    size_text need = describe_size(job->needed), budget = describe_size(heap->budget);
    const char *relation = strcmp(need.text, budget.text) == 0 ? "is just over" : "is over";
    return FAIL(EXIT_TOO_BIG,
                "%s needs at least %s %s, which %s the memory budget of %s; %s%s or ask for less%s",
                job->backend->name, need.text, when,
                job->needed > heap->budget ? relation : "the system refused within", budget.text,
                job->fell_back ? "the other layouts ran out too, so " : "",
                way_to_more(given, job->needed, heap->budget), advice);
}
