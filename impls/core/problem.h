/* What a problem tells the core, the programs and the runner about itself.
 *
 * Every problem has an input, which is a list of items, and a state that advances in steps. Each
 * step has a value. docs/problems.md builds a whole problem from this header.
 */
#pragma once

#include <stdio.h>

#include "core/check/must.h"
#include "core/text/scanner.h"
#include "layoutbench.h"

/* Writes an input as clean text. It takes its chance from lb_random(random). */
typedef void lb_writer(FILE *file, uint64_t *random);

/* A kind of input that `layoutbench gen` writes. A seed must give the same text for ever. */
typedef struct lb_shape {
    const char *name, *summary;
    lb_writer *write;
} lb_shape;

/* A case's traits. */
enum {
    LB_MAY_DECLINE = 1, /* too large for some layouts, so LB_NO_MEMORY is a fair reply */
    LB_HEAVY = 2,       /* takes slow back ends seconds, so it is played only in pieces */
    LB_FULL_SIZE = 4,   /* gets more memory, and takes too long to shrink */
    LB_REFUSALS = 8,    /* is played once for each allocation, which is refused */
    LB_STRESS = LB_FULL_SIZE | LB_REFUSALS,
};

/* An input on which solvers go wrong. It has either `text` or `write`. */
typedef struct lb_edge_case {
    const char *name;
    uint64_t last;
    const char *text;
    lb_writer *write;
    unsigned traits;
} lb_edge_case;

/* An option that prints something other than the answers. It has either of the two functions. */
typedef struct lb_printer {
    const char *option, *help;
    uint64_t last; /* unless the user gives a size */
    void (*print_step)(FILE *file, lb_answer step);
    lb_status (*print_state)(FILE *file, const lb_backend *backend, const void *state,
                             lb_allocator *memory);
} lb_printer;

/* What the benchmark times. docs/problems.md explains the fields. */
typedef struct lb_workload {
    const char *name, *tier, *shape;
    uint64_t seed;
    uint64_t last;      /* 0 asks for the problem's two parts */
    uint64_t values[2]; /* the right answers, if `work` is recorded too */
    uint64_t work;
    bool is_long;
    bool fits_in_cache; /* in every layout, so its time shows what is work and not waiting */
    uint64_t max_memory;
} lb_workload;

/* Somebody else's solver, which joins the long workloads where it is installed. */
typedef struct lb_peer {
    const char *name, *summary, *command;
    const char *printer; /* the option that writes its input */
} lb_peer;

/* How far `replay` may read past the last step: enough steps to cover a read from main memory, and
 * few enough for the lines to stay in L1. */
enum { LB_LOOKAHEAD = 128 };

/* Each list ends with an entry of zeros. */
typedef struct lb_problem {
    const char *name; /* that of its folder */
    lb_puzzle id;     /* what its back ends give as `.puzzle` */
    const char *title, *subject;
    const char *unit;     /* what a step is called; its option is --UNITs */
    uint64_t first, most; /* the earliest step that has a value, and the limit */
    uint64_t parts[2];    /* the steps whose values are the two answers */

    /* The reader runs twice: with NULL, to check and count, and then with room for the items. */
    size_t (*read)(lb_scanner *text, void *items);
    const char *items;  /* what they are called */
    size_t item_size;   /* in bytes */
    size_t items_field; /* the offset of the pointer in lb_input that receives them */

    /* Fills in values[first] to values[last], and the same of `prints` unless that is NULL. Both
     * arrive zeroed. It shares no code with the back ends, so that a mistake of theirs can't be its
     * mistake too. */
    void (*oracle)(const lb_input *input, uint64_t last, uint64_t *values, uint64_t *prints);

    const lb_shape *shapes; /* the first is like a real input */
    const lb_workload *workloads;

    /* ---- The rest is optional ---- */

    size_t least_items, most_items; /* for lb_solve; most_items is 0 if there is no limit */
    bool is_one_line;               /* clean text joins the items by commas, and --start takes it */

    /* So that damaged data is never skipped as a title: the letters that values are made of, and a
     * regular expression for a line that may be data. */
    const char *letters, *damaged;

    /* Reads clean text faster. For any other text it gives false, with nothing allocated. */
    bool (*read_clean)(const char *text, size_t length, lb_allocator *memory, lb_input *input);

    bool speaks; /* `advance` fills in `spoken` with each step's value */

    /* A hash of all that the state holds, from `list_tiles`, to compare with the oracle's. */
    lb_status (*fingerprint)(const lb_backend *backend, const void *state, lb_allocator *memory,
                             uint64_t *print);

    const lb_edge_case *edge_cases;                        /* those with LB_STRESS come last */
    uint64_t (*random_case)(FILE *file, uint64_t *random); /* gives its last step */

    /* For shrinking: writes a simpler input, less boldly with each attempt. It gives false when
     * there are no more attempts to make. */
    bool (*simplify)(FILE *file, const lb_input *input, unsigned attempt);

    /* The rule of `auto`: whether the back ends with LB_FOR_LONG_JOBS are the ones to take. */
    bool (*is_long_job)(const lb_input *input, uint64_t last);

    const lb_printer *printers;

    /* The report gives time for each step, unless a printer's values add up to the work done. */
    const char *work_unit, *work_printer;

    /* Cachegrind counts at most this many steps, while the data grows as steps^dimensions. */
    uint64_t most_counted;
    unsigned dimensions;

    const lb_peer *peer;

    /* Both are told every step's value beforehand. `replay` shows the limit that no solver can
     * beat, and `print_reads` where a solver's reads must land. */
    const char *limit_name;
    lb_status (*replay)(const lb_input *input, uint64_t last, const uint32_t *spoken,
                        lb_allocator *memory, lb_answer *answers, size_t count);
    void (*print_reads)(FILE *file, const lb_input *input, uint64_t last, const uint32_t *spoken);
} lb_problem;

/* A folder's problem/problem.c ends with `LB_PROBLEM = {...};`. The build names the symbol. */
#define LB_PROBLEM const lb_problem LB_PROBLEM_SYMBOL

/* The problems of this build, in the order of their names, and then NULL. */
extern const lb_problem *const lb_problems[];

/* NULL if there is none. */
const lb_problem *lb_problem_of(lb_puzzle id);
