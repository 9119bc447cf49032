/* Reads the command line. */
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
    {"--help", ANY, FLAG, .read = set_flag, .field = FIELD(help)},
    {"-h", ANY, FLAG, .read = set_flag, .field = FIELD(help)},
    {"--version", ANY, FLAG, .read = set_flag, .field = FIELD(version)},
    {"--plugin", ANY, VALUE, .read = load_plugin},
    {"--backend", FOR(SOLVE) | FOR(CHECK) | FOR(PAGE), VALUE, .read = set_backend,
     .field = FIELD(backend)},
    {"--threads", FOR(SOLVE), VALUE, .read = set_limited, .field = FIELD(threads), .least = 1,
     .most = LB_MAX_THREADS},
    {"--repeat", FOR(SOLVE), VALUE, .read = set_count, .field = FIELD(repeat), .least = 1,
     .most = UINT32_MAX},
    {"--max-memory", FOR(SOLVE) | FOR(PAGE), VALUE, .read = set_size, .field = FIELD(max_memory)},
    {"--pages", FOR(SOLVE), VALUE, .read = set_pages, .field = FIELD(pages)},
    {"--json", FOR(SOLVE) | FOR(LIST), FLAG, .read = set_format},
    {"--list-cases", FOR(CHECK), FLAG, .read = set_format},
    /* Any number that is too large is read as UINT64_MAX, so that can't be a seed. */
    {"--seed", FOR(GEN) | FOR(CHECK), VALUE, .read = set_count, .field = FIELD(seed),
     .most = UINT64_MAX - 1},
    {"--shape", FOR(GEN), VALUE, .read = set_text, .field = FIELD(shape)},
    {"--output", FOR(PAGE), VALUE, .read = set_text, .field = FIELD(output)},
    {"-o", FOR(PAGE), VALUE, .read = set_text, .field = FIELD(output)},
};

static const option START_OPTION = {"--start", ANY, VALUE, .read = set_text, .field = FIELD(start)};

/* Adds the options that the command's problem names. */
static void add_problem_options(parser *self, const lb_problem *problem) {
    static option all[MAX_NAMES];
    memcpy(all, OPTIONS, sizeof OPTIONS);
    size_t count = LB_COUNT(OPTIONS);

    static char size_option[64];
    snprintf(size_option, sizeof size_option, "--%ss", problem->unit);
    all[count++] = (option){
        .name = size_option,
        .commands = ANY,
        .form = VALUE,
        .read = set_last,
        .field = FIELD(last),
        .least = problem->first,
        .most = problem->most,
    };
    if (problem->is_one_line) all[count++] = START_OPTION;
    for (const lb_printer *each = problem->printers; each && each->option; each++)
        all[count++] = (option){each->option, FOR(SOLVE), FLAG, .read = set_format};

    self->options = all;
    self->option_count = count;
}

static void set_command(parser *self, const command *chosen) {
    arguments *given = self->settings;
    given->command = chosen;
    given->problem = lb_problem_of(chosen->puzzle);
    self->command = chosen->kind;
    self->command_name = chosen->name;
    if (given->problem) add_problem_options(self, given->problem);
}

static exit_code read_command(parser *self, const char *word) {
    const char *names[MAX_NAMES];
    size_t count = 0;
    for (const command *each = all_commands(); each->name; each++) {
        if (strcmp(word, each->name) == 0) {
            set_command(self, each);
            return EXIT_OK;
        }
        names[count++] = each->name;
    }

    arguments *given = self->settings;
    if (strcmp(word, "help") == 0) given->help = true;
    if (given->help) return EXIT_OK;
    return refuse_unknown("command", word, names, count);
}

static exit_code read_operand(parser *self, const char *word) {
    arguments *given = self->settings;
    if (!given->command) return read_command(self, word);
    if (given->start && given->operand)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; quote a --start list that has spaces",
                    word);
    bool takes_operand = given->command->operands[0] != '\0';
    if (given->operand || !takes_operand)
        return FAIL(EXIT_USAGE, "unexpected argument '%s'; `layoutbench %s --help` shows the usage",
                    word, given->command->name);
    given->operand = word;
    return EXIT_OK;
}

exit_code read_arguments(char **words, arguments *given) {
    *given = (arguments){.repeat = 1, .seed = 1, .max_memory = UINT64_MAX};
    parser line = {
        .options = OPTIONS,
        .option_count = LB_COUNT(OPTIONS),
        .settings = given,
        .read_operand = read_operand,
    };
    return read_words(&line, words);
}
