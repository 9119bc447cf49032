/* What the parts of the layoutbench program share. */
#pragma once

#include "common.h"

enum { MAX_NAMES = 128 };

/* Which options a command takes. Each problem is a command too, of the kind SOLVE. */
typedef enum command_kind { LIST, SOLVE, GEN, CHECK, PAGE } command_kind;

typedef struct arguments arguments;

typedef struct command {
    const char *name;
    const char *operands, *summary, *options; /* for --help */
    exit_code (*run)(const arguments *given);
    command_kind kind;
    lb_puzzle puzzle; /* the puzzle whose input it reads, if there is one */
} command;

/* Each command is defined in a file of its own. */
extern const command LIST_COMMAND, SOLVE_COMMAND, GEN_COMMAND, CHECK_COMMAND, SIMULATE_COMMAND;

struct arguments {
    const command *command;
    const lb_problem *problem; /* the command's, or NULL */
    const char *operand;       /* FILE, or the puzzle for `gen` */
    const char *format;        /* the option that chooses the output, such as --json, or NULL */

    const char *checked[MAX_NAMES]; /* each --backend of `check` */
    size_t checked_count;
    uint64_t last; /* the value of --UNITs, such as --turns */
    bool has_last;

    /* Each of these holds the option of the same name. */
    const char *start;
    const char *backend;
    const char *output;
    const char *shape;
    lb_pages pages;
    uint64_t threads;
    uint64_t repeat;
    uint64_t seed;
    uint64_t max_memory;
    bool help;
    bool version;
};

/* commands.c. The list ends with an entry of zeros. */
const command *all_commands(void);
void print_help(const arguments *given);

/* arguments.c. It also loads the plug-ins. */
exit_code read_arguments(char **words, arguments *given);

/* backend.c: finds a built-in or added back end that can run here. For `auto`, `*found` is NULL.
 * If `problem` is NULL, a back end of any problem will do, and `auto` is refused. */
exit_code find_backend(const lb_problem *problem, const char *name, const lb_backend **found);

/* input.c: reads FILE, standard input or --start. The caller frees the text, even on failure. */
exit_code read_source(const arguments *given, source *read);

/* memory.c */
uint64_t memory_budget(const arguments *given);
/* Says what a job that ran out of memory needs, and what would help. */
exit_code refuse_memory(const arguments *given, const lb_job *job, const lb_heap *heap);

/* job.c: one whole solve, which is to parse, choose, play and release. */
typedef struct task {
    const arguments *given;
    const lb_printer *printer; /* NULL for the answers */
    source source;
    lb_options options;
    uint64_t budget;
    size_t answer_count;
    uint64_t answers_at[2];
    bool show_progress;
    bool show_notice;
} task;

typedef struct outcome {
    const lb_backend *backend; /* NULL if the input was refused */
    lb_answer answers[2];
    uint64_t digest; /* a hash of what the printer would print, for comparing back ends */
    double seconds;
    uint64_t peak_bytes;
    uint32_t threads;
} outcome;

/* A NULL back end is `auto`. The printer writes to `stream`, unless that is NULL. */
exit_code run_task(task *work, const lb_backend *backend, FILE *stream, outcome *result);

/* json.c: writes `"key": "text"` after `before`. NULL is written as "". */
void print_json_text(const char *before, const char *key, const char *text);
/* These write a comma first, so they can't start an object. */
void print_json_flag(const char *key, bool value);
void print_json_number(const char *key, uint64_t value);
