/* What the parts of the layoutbench program share. */
#pragma once

#include "common.h"

typedef enum command { LIST, DAY15, DAY24, GEN, CHECK, SIMULATE, NO_COMMAND } command;
extern const char *const COMMAND_NAMES[NO_COMMAND];

typedef enum format { ANSWERS, JSON, SEQUENCE, HISTORY, DRAW, RLE, CASES } format;

enum { MAX_NAMES = 128 };

typedef struct arguments {
    command command;
    const char *operand; /* FILE, or the puzzle for `gen` */
    const char *start, *backend, *output, *shape;
    const char *checked[MAX_NAMES]; /* each --backend of `check` */
    size_t checked_count;
    format format;
    lb_pages pages;
    bool has_last, help, version;
    uint64_t last, threads, repeat, seed, max_memory;
} arguments;

/* arguments.c. It also loads the plug-ins. */
exit_code read_arguments(char **words, arguments *given);

/* Gives a built-in or added back end that can run here, or NULL for a puzzle's `auto`.
 * Puzzle 0 means either. */
exit_code find_backend(lb_puzzle puzzle, const char *name, const lb_backend **found);

/* The text of FILE, standard input or --start. The caller frees it, even after a failure. */
exit_code read_source(const arguments *given, source *read);
uint64_t memory_budget(const arguments *given);

/* help.c */
void print_help(command topic);

/* The commands, a file each. */
exit_code run_list(const arguments *given);
exit_code run_solve(const arguments *given);
exit_code run_gen(const arguments *given);
exit_code run_check(const arguments *given);
exit_code run_simulate(const arguments *given);

/* json.c */
void write_json_string(FILE *file, const char *text);

/* floor_text.c. The tiles are in reading order. */
void write_drawing(FILE *file, const lb_tile *tiles, size_t count);
void write_rle(FILE *file, const lb_tile *tiles, size_t count);
