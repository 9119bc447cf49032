/* layoutbench: interchangeable back ends for two puzzles, behind one header.
 *
 *   text --lb_parse--> lb_input --lb_solve(back end)--> lb_answer
 *
 * The first half is all that a back end needs; it calls no function of the library, so a plug-in
 * links against nothing. The second half is for callers.
 */
#ifndef LAYOUTBENCH_H
#define LAYOUTBENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LB_VERSION "1.0.0"

#define LB_MAX_TURNS UINT64_C(4294967295)
#define LB_MAX_DAYS UINT64_C(1000000)
#define LB_MAX_STARTING_NUMBERS 1000000
#define LB_MAX_INPUT_BYTES (UINT64_C(256) << 20)
#define LB_MAX_THREADS 256

typedef enum lb_status {
    LB_OK = 0,
    LB_FAILED = 1,     /* none of the causes below */
    LB_BAD_INPUT = 2,  /* text or an argument that is not valid */
    LB_OVER_LIMIT = 3, /* past one of the LB_MAX_ limits */
    LB_NO_MEMORY = 4   /* the allocator refused */
} lb_status;

/* A problem that you add (docs/problems.md) takes any other number. */
typedef enum lb_puzzle { LB_DAY15 = 15, LB_DAY24 = 24 } lb_puzzle;

/* CPU features. LB_AVX2 includes BMI1, BMI2 and POPCNT. LB_AVX512 is that and AVX-512 F, BW,
 * DQ and VL. */
enum { LB_AVX2 = 1, LB_AVX512 = 2, LB_NEON = 4 };

/* Axial coordinates, with r growing southward:
 *
 *        nw (0,-1)   ne (1,-1)
 *     w (-1,0)    (q,r)    e (1,0)
 *        sw (-1,1)   se (0,1)
 *
 * The input and day limits keep both within 2^29 of zero. */
typedef struct lb_tile {
    int32_t q, r;
} lb_tile;

typedef struct lb_input {
    lb_puzzle puzzle;
    size_t count;            /* of numbers (at least one) or of flips */
    const uint32_t *numbers; /* Day 15: the starting numbers */
    const lb_tile *flips;    /* Day 24: where each line ends; a tile may appear many times */
    size_t held_bytes;       /* for lb_input_release; 0 in an input that you fill in yourself */
} lb_input;

typedef struct lb_options {
    size_t size;      /* sizeof(lb_options): fields are only ever appended */
    uint64_t last;    /* the state is never advanced past this turn or day */
    uint32_t threads; /* at most this many; 0 is every usable core */
} lb_options;

typedef struct lb_answer {
    uint64_t at;    /* the turn or day */
    uint64_t value; /* the number spoken on it, or its count of black tiles */
} lb_answer;

/* The source of all of a back end's memory. Call it from one thread at a time. */
typedef struct lb_allocator lb_allocator;
struct lb_allocator {
    /* Zeroed and aligned to 64 bytes, or NULL. */
    void *(*allocate)(lb_allocator *self, size_t bytes);
    /* `bytes` is what was asked for. A NULL block is ignored. */
    void (*release)(lb_allocator *self, void *block, size_t bytes);
};

/* A back end's traits. */
enum {
    LB_BOUNDED = 1,       /* holds the whole box around the floor, however empty that is */
    LB_FOR_LONG_JOBS = 2, /* gains only on a job of a millisecond or more */
    LB_PREFETCHES = 4,    /* which simulated caches ignore */
    LB_SHOWS_PAGES = 8,   /* the benchmark also times it on small pages */
    LB_DELEGATES = 16,    /* has no layout, and lets other back ends play */
    LB_USES_AVX512 = 32,  /* if the CPU has it; a simulated CPU would run other code */
};

/* A back end never prints, exits or keeps global state. Its arguments are already validated. */
typedef struct lb_backend {
    size_t size;         /* sizeof(lb_backend): fields are only ever appended */
    const char *name;    /* 1 to 32 letters, digits, '-', '_' or '.' */
    const char *summary; /* one line */
    lb_puzzle puzzle;
    uint32_t needs; /* CPU features */

    /* Bytes that the job is sure to need. One that grows as it goes may need more. */
    uint64_t (*estimate)(const lb_input *input, const lb_options *options);

    /* Makes a state at turn or day 0. `input` and `memory` outlive it; `options` may not.
     * On failure nothing stays allocated. */
    lb_status (*create)(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state);

    /* Plays `steps` more turns or days, perhaps none. On Day 15, `spoken` is NULL or receives
     * each turn's number. After a failure only `result`, for its `at`, and `destroy` are called. */
    lb_status (*advance)(void *state, uint64_t steps, uint32_t *spoken);

    /* The last turn or day completed, and its value. */
    lb_answer (*result)(const void *state);

    /* Day 24 only: writes the result's `value` black tiles, in any order. */
    void (*list_tiles)(const void *state, lb_tile *tiles);

    void (*destroy)(void *state);

    /* NULL unless the back end can use threads: the most that it has used so far. */
    uint32_t (*threads_used)(const void *state);

    /* NULL unless this is a placeholder for a back end left out of the build: the reason. */
    const char *not_built;

    /* The rest is optional. It is all that `auto`, the tests and the report know of a back end. */
    const char *builds_on; /* the back end that is one change of layout away */
    const char *change;    /* that change, to follow the name: "packs the numbers into buckets" */
    const char *family; /* back ends of one family share code, so their agreement proves little */
    uint32_t traits;
    uint32_t preference; /* lb_backend_choose takes the highest that suits; never 0 or a plug-in */
    uint32_t colour;     /* in the report, as 0xRRGGBB; with 0 it follows from the name */
} lb_backend;

/* A back end's file ends with `LB_BACKEND = {...};`. In impls/ the build gives each descriptor
 * its own symbol; anywhere else the same file is a plug-in, which exports `lb_plugin`. */
#ifdef LB_BACKEND_SYMBOL
#define LB_BACKEND const lb_backend LB_BACKEND_SYMBOL
#elif defined(__cplusplus)
#define LB_BACKEND extern "C" __attribute__((visibility("default"))) const lb_backend lb_plugin
#else
#define LB_BACKEND __attribute__((visibility("default"))) const lb_backend lb_plugin
#endif

/* ---- For callers ---------------------------------------------------------------------------- */

/* An error or a notice. Lines and columns count from 1; line 0 means that there is no place. */
typedef struct lb_message {
    size_t line, column;
    char text[240];
} lb_message;

/* The page policy for large blocks. LB_PAGES_AUTO asks for huge pages where a block fills one. */
typedef enum lb_pages { LB_PAGES_AUTO, LB_PAGES_SMALL, LB_PAGES_HUGE } lb_pages;

/* The standard allocator: pass `&heap.allocator`. It holds nothing once every block is released. */
typedef struct lb_heap {
    lb_allocator allocator;
    uint64_t budget;       /* requests that would take `held` past this are refused */
    uint64_t held, peak;   /* bytes */
    uint64_t wanted;       /* what `held` would have become at the last refusal */
    uint64_t requests;     /* so far */
    uint64_t fail_request; /* for tests: refuse the request with this number, counting from 1 */
    lb_pages pages;
} lb_heap;

lb_heap lb_heap_make(uint64_t budget, lb_pages pages);

/* What this process can really have: free memory, cgroup and address-space limits. It reads
 * several files, so ask once. */
uint64_t lb_memory_available(void);

/* The features of this CPU, less any masked by lb_cpu_allow or by the environment variable
 * LAYOUTBENCH_ISA (`baseline` or `avx2`), which shows what an older CPU would run. */
uint32_t lb_cpu_features(void);
void lb_cpu_allow(uint32_t features);

/* The cores that this process may run on, or fewer if a container's quota says so. */
uint32_t lb_cpu_count(void);

/* Reads a puzzle input in any form that docs/input.md lists. On failure `message` has the place
 * and cause, and nothing stays allocated. On success it is empty or a notice for the user, and
 * `input` is the caller's to release; it does not point into `text`. */
lb_status lb_parse(lb_puzzle puzzle, const char *text, size_t length, lb_allocator *memory,
                   lb_input *input, lb_message *message);
void lb_input_release(lb_input *input, lb_allocator *memory);

/* The registry: the built-in back ends, then those added. Lookups give NULL for no match. */
size_t lb_backend_count(void);
const lb_backend *lb_backend_at(size_t index);
const lb_backend *lb_backend_find(lb_puzzle puzzle, const char *name);

/* NULL if the back end can run here, else the reason why not. */
const char *lb_backend_skipped(const lb_backend *backend);

/* What `auto` means: the built-in back end expected to be fastest within `budget` bytes, or
 * the most frugal if none is sure to fit. */
const lb_backend *lb_backend_choose(const lb_input *input, const lb_options *options,
                                    uint64_t budget);

/* Add a copy of a descriptor, or the one in a shared object, to the end of the registry.
 * Neither is thread-safe. A descriptor that is refused gets LB_BAD_INPUT and a message. */
lb_status lb_backend_add(const lb_backend *backend, lb_message *message);
lb_status lb_plugin_load(const char *path, lb_message *message);

/* One whole solve: create, advance to each `at` of `answers` (ascending, at most options->last)
 * and fill in its `value`, destroy. If a back end with LB_DELEGATES runs out of memory, the solve
 * starts again in each other built-in layout. */
lb_status lb_solve(const lb_backend *backend, const lb_input *input, const lb_options *options,
                   lb_allocator *memory, lb_answer *answers, size_t count);

#ifdef __cplusplus
}
#endif

#endif
