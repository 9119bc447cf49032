/* Reads a command line by a table of options. getopt_long is not used because it accepts
 * abbreviations, which a later option could break, and can't say which command an option is for. */
#pragma once

#include "common.h"

#define FOR(command) (1U << (command))
#define ANY (~0U)

typedef struct option option;
typedef exit_code option_reader(const option *self, const char *value, void *settings);

struct option {
    const char *name;
    unsigned commands; /* those that take it: FOR(a) | FOR(b), or ANY */
    enum { FLAG, VALUE } form;
    option_reader *read;
    size_t field;         /* its offset in the settings */
    uint64_t least, most; /* for a count */
};

option_reader set_flag;    /* sets a bool */
option_reader set_text;    /* sets a const char * */
option_reader set_count;   /* sets a uint64_t, from `least` to `most` */
option_reader set_size;    /* sets a uint64_t, in bytes */
option_reader set_pages;   /* sets an lb_pages */
option_reader load_plugin; /* sets no field */

/* Like set_count, but `most` is one of the LB_MAX_ limits, so a larger count is a job too big. */
option_reader set_limited;

/* Reads a count, which messages call `name`. A count over `most` gets the code `too_large`. */
exit_code read_count_between(const char *name, const char *text, uint64_t least, uint64_t most,
                             exit_code too_large, uint64_t *count);

typedef struct parser parser;
struct parser {
    const option *options;
    size_t option_count;
    void *settings;

    /* Takes each word that is not an option. If it is NULL, they are refused. */
    exit_code (*read_operand)(parser *self, const char *word);

    /* `read_operand` sets these when it meets the command. Until then only ANY options pass. */
    const char *command_name;
    unsigned command;
};

/* `words` ends with NULL. */
exit_code read_words(parser *self, char **words);
