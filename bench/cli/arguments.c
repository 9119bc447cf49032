/* The command line, and the back end, input and budget that it names. */
#include <string.h>

#include "cli.h"
#include "options.h"

static exit_code set_format(const option *self, const char *value, void *settings) {
    (void)value;
    arguments *given = settings;
    if (given->format && strcmp(given->format, self->name) != 0)
        return FAIL(EXIT_USAGE, "%s and %s exclude one another; give only one", given->format,
                    self->name);
    given->format = self->name;
    return EXIT_OK;
}

static exit_code set_last(const option *self, const char *value, void *settings) {
    arguments *given = settings;
    given->has_last = true;
    return set_limited(self, value, settings);
}

static exit_code set_backend(const option *self, const char *value, void *settings) {
    arguments *given = settings;
    if (given->command->kind != CHECK) return set_text(self, value, settings);
    if (given->checked_count == MAX_NAMES)
        return FAIL(EXIT_USAGE, "%s may be given at most %d times", self->name, MAX_NAMES);
    given->checked[given->checked_count++] = value;
    return EXIT_OK;
}

#define FIELD(name) offsetof(arguments, name)

static const option OPTIONS[] = {
    {"--help", ANY, FLAG, set_flag, FIELD(help), 0, 0},
    {"-h", ANY, FLAG, set_flag, FIELD(help), 0, 0},
    {"--version", ANY, FLAG, set_flag, FIELD(version), 0, 0},
    {"--plugin", ANY, VALUE, load_plugin, 0, 0, 0},
    {"--backend", FOR(SOLVE) | FOR(CHECK) | FOR(PAGE), VALUE, set_backend, FIELD(backend), 0, 0},
    {"--threads", FOR(SOLVE), VALUE, set_limited, FIELD(threads), 1, LB_MAX_THREADS},
    {"--repeat", FOR(SOLVE), VALUE, set_count, FIELD(repeat), 1, UINT32_MAX},
    {"--max-memory", FOR(SOLVE) | FOR(PAGE), VALUE, set_size, FIELD(max_memory), 0, 0},
    {"--pages", FOR(SOLVE), VALUE, set_pages, FIELD(pages), 0, 0},
    {"--json", FOR(SOLVE) | FOR(LIST), FLAG, set_format, 0, 0, 0},
    {"--list-cases", FOR(CHECK), FLAG, set_format, 0, 0, 0},
    {"--seed", FOR(GEN) | FOR(CHECK), VALUE, set_count, FIELD(seed), 0, UINT64_MAX - 1},
    {"--shape", FOR(GEN), VALUE, set_text, FIELD(shape), 0, 0},
    {"--output", FOR(PAGE), VALUE, set_text, FIELD(output), 0, 0},
    {"-o", FOR(PAGE), VALUE, set_text, FIELD(output), 0, 0},
};

/* Adds the options that the command's problem names. */
static void add_problem_options(parser *self, const lb_problem *problem) {
    static option all[MAX_NAMES];
    static char size_option[64];
    size_t count = LB_COUNT(OPTIONS);
    memcpy(all, OPTIONS, sizeof OPTIONS);
    snprintf(size_option, sizeof size_option, "--%ss", problem->unit);
    all[count++] =
        (option){size_option, ANY, VALUE, set_last, FIELD(last), problem->first, problem->most};
    if (problem->is_one_line)
        all[count++] = (option){"--start", ANY, VALUE, set_text, FIELD(start), 0, 0};
    for (const lb_printer *each = problem->printers; each && each->option; each++)
        all[count++] = (option){each->option, FOR(SOLVE), FLAG, set_format, 0, 0, 0};
    self->options = all;
    self->option_count = count;
}

static exit_code read_command(parser *self, const char *word) {
    arguments *given = self->settings;
    const char *names[MAX_NAMES];
    size_t count = 0;
    for (const command *each = all_commands(); each->name; each++) {
        names[count++] = each->name;
        if (strcmp(word, each->name) != 0) continue;
        given->command = each;
        given->problem = lb_problem_of(each->puzzle);
        self->command = each->kind;
        self->command_name = word;
        if (given->problem) add_problem_options(self, given->problem);
        return EXIT_OK;
    }
    given->help |= strcmp(word, "help") == 0;
    return given->help ? EXIT_OK : refuse_unknown("command", word, names, count);
}

static exit_code read_operand(parser *self, const char *word) {
    arguments *given = self->settings;
    if (!given->command) return read_command(self, word);
    if (given->start && given->operand)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; quote a --start list that has spaces",
                    word);
    if (given->operand || !*given->command->operands)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; `layoutbench %s --help` shows the usage",
                    word, given->command->name);
    given->operand = word;
    return EXIT_OK;
}

exit_code read_arguments(char **words, arguments *given) {
    *given = (arguments){.repeat = 1, .seed = 1, .max_memory = UINT64_MAX};
    parser line = {.options = OPTIONS,
                   .option_count = LB_COUNT(OPTIONS),
                   .settings = given,
                   .read_operand = read_operand};
    return read_words(&line, words);
}

exit_code find_backend(const lb_problem *problem, const char *name, const lb_backend **found) {
    *found = NULL;
    if (problem && strcmp(name, "auto") == 0) return EXIT_OK;

    const char *names[MAX_NAMES] = {"all", "auto"};
    size_t count = problem ? 2 : 1;
    const lb_problem *other = NULL;
    for (size_t i = 0; i < lb_backend_count(); i++) {
        const lb_backend *backend = lb_backend_at(i);
        bool is_named = strcmp(backend->name, name) == 0;
        if (problem && backend->puzzle != problem->id) {
            if (is_named) other = lb_problem_of(backend->puzzle);
        } else if (is_named) {
            const char *reason = lb_backend_skipped(backend);
            if (reason) return FAIL(EXIT_USAGE, "%s can't run here: %s", name, reason);
            *found = backend;
            return EXIT_OK;
        } else if (count < MAX_NAMES) {
            names[count++] = backend->name;
        }
    }
    if (!other) return refuse_unknown("back end", name, names, count);
    return FAIL(EXIT_USAGE, "%s is a back end for %s, not %s; `layoutbench list` shows them", name,
                other->name, problem->name);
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
                    given->command->name, given->problem->is_one_line ? ", or --start 0,3,6" : "");
    const char *path = given->operand;
    if (strcmp(path, "-") == 0) return read_standard_input(read);
    bool is_list =
        given->problem->is_one_line && *path && strspn(path, "0123456789, ") == strlen(path);
    return read_file(path, is_list ? "; give numbers with --start" : "", read);
}
