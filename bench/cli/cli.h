/* What the parts of the layoutbench program share. */
#pragma once

#include "common.h"

enum { MAX_NAMES = 128 };

/* Which options a command takes. Each problem is a command too, of the kind SOLVE. */
typedef enum command_kind { LIST, SOLVE, GEN, CHECK, PAGE } command_kind;

typedef struct arguments arguments;

typedef struct command {
    const char *name, *operands, *summary;
    const char *options; /* for --help */
    exit_code (*run)(const arguments *given);
    command_kind kind;
    lb_puzzle puzzle; /* that of its input, if it has one */
} command;

/* A file each. */
extern const command LIST_COMMAND, SOLVE_COMMAND, GEN_COMMAND, CHECK_COMMAND, SIMULATE_COMMAND;

struct arguments {
    const command *command;
    const lb_problem *problem; /* the command's, or NULL */
    const char *operand;       /* FILE, or the puzzle for `gen` */
    const char *start, *backend, *output, *shape;
    const char *checked[MAX_NAMES]; /* each --backend of `check` */
    size_t checked_count;
    const char *format; /* the option that chooses the output, such as --json, or NULL */
    lb_pages pages;
    bool has_last, help, version;
    uint64_t last, threads, repeat, seed, max_memory;
};

/* commands.c. The list ends with an entry of zeros. */
const command *all_commands(void);
void print_help(const arguments *given);

/* arguments.c. It also loads the plug-ins. */
exit_code read_arguments(char **words, arguments *given);

/* Gives a built-in or added back end that can run here, or NULL for a problem's `auto`. A NULL
 * problem means any. */
exit_code find_backend(const lb_problem *problem, const char *name, const lb_backend **found);

/* The text of FILE, standard input or --start. The caller frees it, even after a failure. */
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
    bool show_progress, show_notice;
} task;

typedef struct outcome {
    const lb_backend *backend; /* NULL if the input was refused */
    lb_answer answers[2];
    uint64_t digest; /* of what the printer would print, to compare back ends by */
    double seconds;
    uint64_t peak_bytes;
    uint32_t threads;
} outcome;

/* A NULL back end is `auto`. The printer writes to `stream`, unless that is NULL. */
exit_code run_task(task *work, const lb_backend *backend, FILE *stream, outcome *result);

/* json.c: writes `"key": "text"` after `before`. NULL is written as "". */
void print_json_text(const char *before, const char *key, const char *text);
