/* What the parts of the layoutbench program share. Functions that return an exit_code have already
 * told the user of any error. */
#pragma once

#include <stdio.h>

#include "layoutbench.h"
#include "support/util.h"

typedef enum exit_code { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_TOO_BIG } exit_code;

typedef enum command { LIST, DAY15, DAY24, GEN, CHECK, SIMULATE, NO_COMMAND } command;
extern const char *const COMMAND_NAMES[NO_COMMAND];

typedef enum format { ANSWERS, JSON, SEQUENCE, HISTORY, DRAW, RLE, CASES } format;

typedef struct arguments {
    command command;
    const char *operand; /* FILE, or the puzzle for `gen` */
    const char *start, *backend, *output, *shape;
    format format;
    lb_pages pages;
    bool has_last, help, version;
    uint64_t last, threads, repeat, seed, max_memory;
} arguments;

/* arguments.c. It also loads the plug-ins. */
exit_code read_arguments(int count, char **words, arguments *given);

/* help.c */
void print_help(command topic);

/* The commands, a file each. */
exit_code run_list(const arguments *given);
exit_code run_solve(const arguments *given);
exit_code run_gen(const arguments *given);
exit_code run_check(const arguments *given);
exit_code run_simulate(const arguments *given);

/* errors.c */
void complain(const char *pattern, ...) LB_PRINTF(1, 2);
#define FAIL(code, ...) (complain(__VA_ARGS__), code)
void print_message(const char *file, const lb_message *message);
exit_code exit_code_for(lb_status status);

/* Refuses a `word` that is none of `names`, and offers the nearest. */
exit_code refuse_unknown(const char *kind, const char *word, const char *const *names,
                         size_t count);

/* Gives a built-in or added back end that can run here, or NULL for a puzzle's `auto`.
 * Puzzle 0 means either. */
exit_code find_backend(lb_puzzle puzzle, const char *name, const lb_backend **found);

/* quantities.c. Too large a number reads as UINT64_MAX. */
bool read_count(const char *text, uint64_t *count);
bool read_size(const char *text, uint64_t *bytes);
typedef struct size_text {
    char text[24];
} size_text;
size_text describe_size(uint64_t bytes);

/* source.c */
typedef struct source {
    const char *name;
    char *text;
    size_t length;
} source;
exit_code read_source(const arguments *given, source *read);
exit_code parse_source(lb_puzzle puzzle, const source *read, lb_heap *heap, lb_input *input,
                       bool show_notice);
uint64_t memory_budget(const arguments *given);

/* writers.c */
void write_json_string(FILE *file, const char *text);
void write_path(FILE *file, lb_tile end);
void write_input(FILE *file, const lb_input *input, const char *line_end);
extern const char *const STEP_NAMES[6];

/* floor_text.c. The tiles are in reading order. */
void write_drawing(FILE *file, const lb_tile *tiles, size_t count);
void write_rle(FILE *file, const lb_tile *tiles, size_t count);
