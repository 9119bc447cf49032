/* What layoutbench and layoutbench-micro share. Functions that return an exit_code have already
 * told the user of any error. */
#pragma once

#include <stdio.h>

#include "core/problem.h"
#include "core/solve.h"

typedef enum exit_code { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_TOO_BIG } exit_code;

/* Each program defines its own. */
extern const char PROGRAM_NAME[];

/* errors.c */
void complain(const char *pattern, ...) LB_PRINTF(1, 2);
/* Prints the message and has the value `code`, as in `return FAIL(EXIT_USAGE, "...")`. */
#define FAIL(code, ...) (complain(__VA_ARGS__), code)
void print_message(const char *file, const lb_message *message);
exit_code exit_code_for(lb_status status);

/* Refuses a `word` that is none of `names`. The message suggests the nearest name, or lists them
 * all if none is near. */
exit_code refuse_unknown(const char *kind, const char *word, const char *const *names,
                         size_t count);

/* Finds the problem of that name. If there is none, it tells the user and returns NULL. */
const lb_problem *find_problem(const char *name);

/* Refuses a LAYOUTBENCH_ISA that the library would ignore. */
exit_code check_environment(void);

/* quantities.c. A number that is too large is read as UINT64_MAX. */
bool read_count(const char *text, uint64_t *count);
bool read_size(const char *text, uint64_t *bytes);
typedef struct size_text {
    char text[24];
} size_text;
size_text describe_size(uint64_t bytes);

/* source.c. The caller frees `text`, even after a failure. */
typedef struct source {
    const char *name;
    char *text; /* a NUL follows its `length` bytes */
    size_t length;
} source;
/* `hint` ends the message for a file that can't be opened. */
exit_code read_file(const char *path, const char *hint, source *into);
exit_code read_standard_input(source *into);
exit_code parse_source(const lb_problem *problem, const source *read, lb_heap *heap,
                       lb_input *input, bool show_notice);
