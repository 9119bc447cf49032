#include "core/registry.h"

#include <string.h>

#include "core/message.h"
#include "core/problem.h"

enum { MAX_ADDED = 64, MAX_NAME = 32 };

/* Where the first released descriptor ends. Plug-ins built against it must always load. */
#define FIRST_DESCRIPTOR_SIZE (offsetof(lb_backend, not_built) + sizeof(const char *))

static lb_backend added[MAX_ADDED];
static size_t added_count;

const lb_problem *lb_problem_of(lb_puzzle id) {
    const lb_problem *const *each = lb_problems;
    while (*each && (*each)->id != id) each++;
    return *each;
}

size_t lb_backend_count(void) {
    return lb_built_in_count + added_count;
}

const lb_backend *lb_backend_at(size_t index) {
    if (index < lb_built_in_count) return lb_built_in[index];
    if (index < lb_backend_count()) return &added[index - lb_built_in_count];
    return NULL;
}

const lb_backend *lb_backend_find(lb_puzzle puzzle, const char *name) {
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (backend->puzzle == puzzle && strcmp(backend->name, name) == 0) return backend;
    }
    return NULL;
}

const char *lb_backend_skipped(const lb_backend *backend) {
    if (backend->not_built) return backend->not_built;
    uint32_t missing = backend->needs & ~lb_cpu_features();
    if (missing & LB_AVX512) return "needs a CPU with AVX-512";
    if (missing & LB_AVX2) return "needs a CPU with AVX2";
    if (missing & LB_NEON) return "needs an AArch64 CPU";
    if (missing) return "needs a CPU feature that this version does not know";
    return NULL;
}

static bool is_valid_name(const char *name) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    size_t length = name ? strlen(name) : 0;
    return length >= 1 && length <= MAX_NAME && strspn(name, allowed) == length;
}

static const char *missing_field(const lb_backend *backend) {
    if (!backend->summary) return "summary";
    if (backend->not_built) return NULL;
    if (!backend->estimate) return "estimate";
    if (!backend->create) return "create";
    if (!backend->advance) return "advance";
    if (!backend->result) return "result";
    if (!backend->destroy) return "destroy";
    bool must_list = lb_problem_of(backend->puzzle)->fingerprint != NULL;
    if (must_list && !backend->list_tiles) return "list_tiles";
    return NULL;
}

#define INCOMPATIBLE(...) LB_REFUSE(message, LB_NOWHERE, "incompatible descriptor: " __VA_ARGS__)

lb_status lb_backend_validate(const lb_backend *backend, lb_message *message) {
    if (backend->size < FIRST_DESCRIPTOR_SIZE || backend->size > sizeof(lb_backend))
        return INCOMPATIBLE("its size is %zu, not %zu; set .size = sizeof(lb_backend) and build "
                            "against the header of version " LB_VERSION,
                            backend->size, sizeof(lb_backend));
    if (!lb_problem_of(backend->puzzle))
        return INCOMPATIBLE(".puzzle is %d, which this build lacks", (int)backend->puzzle);
    if (!is_valid_name(backend->name))
        return INCOMPATIBLE(".name must be 1 to %d letters, digits, '-', '_' or '.'", MAX_NAME);
    if (strcmp(backend->name, "auto") == 0 || strcmp(backend->name, "all") == 0)
        return LB_REFUSE(message, LB_NOWHERE, "the name '%s' is already taken by --backend itself",
                         backend->name);
    const char *missing = missing_field(backend);
    if (missing) return INCOMPATIBLE(".%s is not set", missing);
    return LB_OK;
}

lb_status lb_backend_add(const lb_backend *backend, lb_message *message) {
    lb_status status = lb_backend_validate(backend, message);
    if (status != LB_OK) return status;
    if (lb_backend_find(backend->puzzle, backend->name))
        return LB_REFUSE(message, LB_NOWHERE, "the name '%s' is already taken for %s",
                         backend->name, lb_problem_of(backend->puzzle)->name);
    if (added_count == MAX_ADDED)
        return LB_FAIL(LB_OVER_LIMIT, message, LB_NOWHERE, "at most %d back ends can be added",
                       MAX_ADDED);
    /* Fields that an older descriptor lacks stay zero. */
    memcpy(&added[added_count], backend, backend->size);
    added_count++;
    return LB_OK;
}
