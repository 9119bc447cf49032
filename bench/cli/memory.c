/* A job's memory budget, and what the user is told when it is not enough. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"

uint64_t memory_budget(const arguments *given) {
    uint64_t available = lb_memory_available();
    return LB_MIN(given->max_memory, available);
}

/* Returns the back end that `auto` would choose, if that has another layout and can at least start
 * in `room` bytes. Otherwise it returns NULL. */
static const lb_backend *alternative(const lb_job *job, uint64_t room) {
    const lb_backend *other = lb_backend_choose(job->input, job->options, room);
    bool same_layout = other->estimate == job->backend->estimate;
    if (same_layout) return NULL;
    if (other->estimate(job->input, job->options) > room) return NULL;

    lb_heap heap = lb_heap_make(room, LB_PAGES_AUTO);
    /* This job asks for no answers, so it only creates the state. */
    lb_job start = {
        .backend = other,
        .input = job->input,
        .options = job->options,
        .memory = &heap.allocator,
    };
    return lb_play(&start) == LB_OK ? other : NULL;
}

/* A part of the message. */
typedef struct phrase {
    char text[128];
} phrase;

static phrase what_for(const lb_job *job, const char *unit) {
    phrase purpose;
    if (job->stage == LB_STARTING) {
        snprintf(purpose.text, sizeof purpose.text, "for %" PRIu64 " %ss of this input",
                 job->options->last, unit);
    } else if (job->stage == LB_PLAYING) {
        snprintf(purpose.text, sizeof purpose.text, "to go past %s %" PRIu64, unit, job->at);
    } else {
        snprintf(purpose.text, sizeof purpose.text, "to print %s %" PRIu64, unit, job->at);
    }
    return purpose;
}

static const char *relation_to_budget(uint64_t needed, uint64_t budget) {
    if (needed <= budget) return "the system refused within";
    bool look_equal = strcmp(describe_size(needed).text, describe_size(budget).text) == 0;
    return look_equal ? "is just over" : "is over";
}

static const char *way_to_more(const arguments *given, uint64_t needed, uint64_t budget) {
    bool stopped_by_option = needed > budget && budget == given->max_memory;
    if (!stopped_by_option) return "give the process more memory";
    if (needed <= lb_memory_available()) return "raise --max-memory";
    return "raise --max-memory and give the process more memory";
}

/* The advice is empty if the other layouts were tried, or if it was the printing that ran out. */
static phrase advice_on_layouts(const lb_job *job, const lb_heap *heap) {
    static const char try_auto[] = ", or let --backend auto try the others";
    phrase advice = {""};
    if (job->fell_back || job->stage == LB_ENDING) return advice;

    const lb_backend *other = alternative(job, heap->budget - heap->held);
    if (other) {
        snprintf(advice.text, sizeof advice.text, "%s (%s may fit)", try_auto, other->name);
    } else {
        snprintf(advice.text, sizeof advice.text, "%s", try_auto);
    }
    return advice;
}

exit_code refuse_memory(const arguments *given, const lb_job *job, const lb_heap *heap) {
    size_text need = describe_size(job->needed);
    phrase purpose = what_for(job, given->problem->unit);
    const char *relation = relation_to_budget(job->needed, heap->budget);
    size_text budget = describe_size(heap->budget);
    const char *others = job->fell_back ? "the other layouts ran out too, so " : "";
    phrase advice = advice_on_layouts(job, heap);
    const char *remedy = way_to_more(given, job->needed, heap->budget);
    return FAIL(EXIT_TOO_BIG,
                "%s needs at least %s %s, which %s the memory budget of %s; %s%s or ask for less%s",
                job->backend->name, need.text, purpose.text, relation, budget.text, others, remedy,
                advice.text);
}
