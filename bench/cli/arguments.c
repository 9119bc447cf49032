/* The command line, and the back end, input and budget that it names. */
#include <string.h>

#include "cli.h"
#include "options.h"

const char *const COMMAND_NAMES[NO_COMMAND] = {"list", "day15", "day24",
                                               "gen",  "check", "simulate"};

/* Such an option's `field` is the format itself. */
static exit_code set_format(const option *self, const char *value, void *settings) {
    (void)value;
    arguments *given = settings;
    if (given->format != ANSWERS && given->format != self->field)
        return FAIL(EXIT_USAGE, "--json, --sequence, --history, --draw and --rle exclude one "
                                "another; give only one");
    given->format = (format)self->field;
    return EXIT_OK;
}

static exit_code set_last(const option *self, const char *value, void *settings) {
    arguments *given = settings;
    given->has_last = true;
    return set_limited(self, value, settings);
}

static exit_code set_backend(const option *self, const char *value, void *settings) {
    arguments *given = settings;
    if (given->command != CHECK) return set_text(self, value, settings);
    if (given->checked_count == MAX_NAMES)
        return FAIL(EXIT_USAGE, "%s may be given at most %d times", self->name, MAX_NAMES);
    given->checked[given->checked_count++] = value;
    return EXIT_OK;
}

#define PUZZLES (FOR(DAY15) | FOR(DAY24))
#define FIELD(name) offsetof(arguments, name)

static const option OPTIONS[] = {
    {"--help", ANY, FLAG, set_flag, FIELD(help), 0, 0},
    {"-h", ANY, FLAG, set_flag, FIELD(help), 0, 0},
    {"--version", ANY, FLAG, set_flag, FIELD(version), 0, 0},
    {"--plugin", ANY, VALUE, load_plugin, 0, 0, 0},
    {"--start", FOR(DAY15), VALUE, set_text, FIELD(start), 0, 0},
    {"--turns", FOR(DAY15), VALUE, set_last, FIELD(last), 1, LB_MAX_TURNS},
    {"--days", FOR(DAY24) | FOR(SIMULATE), VALUE, set_last, FIELD(last), 0, LB_MAX_DAYS},
    {"--threads", FOR(DAY24), VALUE, set_limited, FIELD(threads), 1, LB_MAX_THREADS},
    {"--repeat", PUZZLES, VALUE, set_count, FIELD(repeat), 1, UINT32_MAX},
    {"--backend", PUZZLES | FOR(CHECK) | FOR(SIMULATE), VALUE, set_backend, FIELD(backend), 0, 0},
    {"--max-memory", PUZZLES | FOR(SIMULATE), VALUE, set_size, FIELD(max_memory), 0, 0},
    {"--pages", PUZZLES, VALUE, set_pages, FIELD(pages), 0, 0},
    {"--json", PUZZLES | FOR(LIST), FLAG, set_format, JSON, 0, 0},
    {"--sequence", FOR(DAY15), FLAG, set_format, SEQUENCE, 0, 0},
    {"--history", FOR(DAY24), FLAG, set_format, HISTORY, 0, 0},
    {"--draw", FOR(DAY24), FLAG, set_format, DRAW, 0, 0},
    {"--rle", FOR(DAY24), FLAG, set_format, RLE, 0, 0},
    {"--list-cases", FOR(CHECK), FLAG, set_format, CASES, 0, 0},
    {"--seed", FOR(GEN) | FOR(CHECK), VALUE, set_count, FIELD(seed), 0, UINT64_MAX - 1},
    {"--shape", FOR(GEN), VALUE, set_text, FIELD(shape), 0, 0},
    {"--output", FOR(SIMULATE), VALUE, set_text, FIELD(output), 0, 0},
    {"-o", FOR(SIMULATE), VALUE, set_text, FIELD(output), 0, 0},
};

static exit_code read_operand(parser *self, const char *word) {
    arguments *given = self->settings;
    if (given->command == NO_COMMAND) {
        for (command each = LIST; each < NO_COMMAND; each++) {
            if (strcmp(word, COMMAND_NAMES[each]) != 0) continue;
            self->command = given->command = each;
            self->command_name = word;
        }
        given->help |= strcmp(word, "help") == 0;
        if (given->command != NO_COMMAND || given->help) return EXIT_OK;
        return refuse_unknown("command", word, COMMAND_NAMES, NO_COMMAND);
    }
    if (given->start && given->operand)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; quote a --start list that has spaces",
                    word);
    if (given->operand || given->command == LIST || given->command == CHECK)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; `layoutbench %s --help` shows the usage",
                    word, COMMAND_NAMES[given->command]);
    given->operand = word;
    return EXIT_OK;
}

exit_code read_arguments(char **words, arguments *given) {
    *given = (arguments){.command = NO_COMMAND, .repeat = 1, .seed = 1, .max_memory = UINT64_MAX};
    parser line = {.options = OPTIONS,
                   .option_count = LB_COUNT(OPTIONS),
                   .settings = given,
                   .read_operand = read_operand};
    return read_words(&line, words);
}

exit_code find_backend(lb_puzzle puzzle, const char *name, const lb_backend **found) {
    *found = NULL;
    if (puzzle && strcmp(name, "auto") == 0) return EXIT_OK;

    const char *names[MAX_NAMES] = {"all", "auto"};
    size_t count = puzzle ? 2 : 1;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        if (puzzle && backend->puzzle != puzzle) continue;
        if (strcmp(backend->name, name) == 0) {
            const char *reason = lb_backend_skipped(backend);
            if (reason) return FAIL(EXIT_USAGE, "%s can't run here: %s", name, reason);
            *found = backend;
            return EXIT_OK;
        }
        if (count < MAX_NAMES) names[count++] = backend->name;
    }
    lb_puzzle other = puzzle == LB_DAY15 ? LB_DAY24 : LB_DAY15;
    if (lb_backend_find(other, name))
        return FAIL(EXIT_USAGE,
                    "%s is a back end for day%d, not day%d; `layoutbench list` shows them", name,
                    (int)other, (int)puzzle);
    const char *kind = puzzle == LB_DAY15 ? "day15 back end" : "day24 back end";
    return refuse_unknown(puzzle ? kind : "back end", name, names, count);
}

exit_code read_source(const arguments *given, source *read) {
    *read = (source){.name = given->operand};
    if (given->start && given->operand)
        return FAIL(EXIT_USAGE,
                    "give a file or --start, not both ('%s' was read as a file; quote "
                    "a list that has spaces)",
                    given->operand);
    if (given->start) {
        *read = (source){"--start", strdup(given->start), strlen(given->start)};
        return read->text ? EXIT_OK : FAIL(EXIT_TOO_BIG, "out of memory");
    }
    if (!given->operand)
        return FAIL(EXIT_USAGE, "%s needs an input: a file, or - for standard input%s",
                    COMMAND_NAMES[given->command],
                    given->command == DAY15 ? ", or --start 0,3,6" : "");
    const char *path = given->operand;
    if (strcmp(path, "-") == 0) return read_standard_input(read);
    bool is_list = given->command == DAY15 && *path && strspn(path, "0123456789, ") == strlen(path);
    return read_file(path, is_list ? "; give numbers with --start" : "", read);
}

uint64_t memory_budget(const arguments *given) {
    uint64_t available = lb_memory_available();
    return LB_MIN(given->max_memory, available);
}
