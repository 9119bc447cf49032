/* The command line. getopt_long is not used because it accepts abbreviations, which a later option
 * could break, and can't say which command an option belongs to. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"

const char *const COMMAND_NAMES[NO_COMMAND] = {"list", "day15", "day24",
                                               "gen",  "check", "simulate"};

#define FOR(command) (1U << (command))
#define PUZZLES (FOR(DAY15) | FOR(DAY24))
#define ANY (FOR(NO_COMMAND + 1) - 1)

typedef struct option option;
struct option {
    const char *name;
    unsigned commands;
    exit_code (*read)(const option *self, const char *value, arguments *given);
    size_t field;         /* its offset in `arguments`; for a format, the format */
    uint64_t least, most; /* for a count */
};

static void *field_of(const option *self, arguments *given) {
    return (char *)given + self->field;
}

static exit_code set_flag(const option *self, const char *value, arguments *given) {
    (void)value;
    *(bool *)field_of(self, given) = true;
    return EXIT_OK;
}

static exit_code set_format(const option *self, const char *value, arguments *given) {
    (void)value;
    if (given->format != ANSWERS && given->format != self->field)
        return FAIL(EXIT_USAGE, "--json, --sequence, --history, --draw and --rle exclude one "
                                "another; give only one");
    given->format = (format)self->field;
    return EXIT_OK;
}

static exit_code set_text(const option *self, const char *value, arguments *given) {
    *(const char **)field_of(self, given) = value;
    return EXIT_OK;
}

static exit_code set_count(const option *self, const char *value, arguments *given) {
    uint64_t *count = field_of(self, given);
    if (!read_count(value, count) || *count < self->least)
        return FAIL(EXIT_USAGE, "%s needs a whole number, %" PRIu64 " or more, not '%s'",
                    self->name, self->least, value);
    bool is_job_size = count == &given->last;
    if (*count > self->most)
        return FAIL(is_job_size ? EXIT_TOO_BIG : EXIT_USAGE, "%s %s is over the limit of %" PRIu64,
                    self->name, value, self->most);
    given->has_last |= is_job_size;
    return EXIT_OK;
}

static exit_code set_memory(const option *self, const char *value, arguments *given) {
    if (read_size(value, &given->max_memory)) return EXIT_OK;
    return FAIL(EXIT_USAGE, "%s needs a size such as 512M or 1.5G, not '%s'", self->name, value);
}

static exit_code set_pages(const option *self, const char *value, arguments *given) {
    (void)self;
    static const char *const policies[] = {"auto", "small", "huge"};
    for (size_t i = 0; i < LB_COUNT(policies); i++) {
        given->pages = (lb_pages)i;
        if (strcmp(value, policies[i]) == 0) return EXIT_OK;
    }
    return refuse_unknown("page policy", value, policies, LB_COUNT(policies));
}

static exit_code load_plugin(const option *self, const char *value, arguments *given) {
    (void)self, (void)given;
    lb_message message;
    lb_status status = lb_plugin_load(value, &message);
    return status == LB_OK ? EXIT_OK : FAIL(exit_code_for(status), "%s: %s", value, message.text);
}

#define FIELD(name) offsetof(arguments, name)

static const option OPTIONS[] = {
    {"--help", ANY, set_flag, FIELD(help), 0, 0},
    {"-h", ANY, set_flag, FIELD(help), 0, 0},
    {"--version", ANY, set_flag, FIELD(version), 0, 0},
    {"--plugin", ANY, load_plugin, 0, 0, 0},
    {"--start", FOR(DAY15), set_text, FIELD(start), 0, 0},
    {"--turns", FOR(DAY15), set_count, FIELD(last), 1, LB_MAX_TURNS},
    {"--days", FOR(DAY24) | FOR(SIMULATE), set_count, FIELD(last), 0, LB_MAX_DAYS},
    {"--threads", FOR(DAY24), set_count, FIELD(threads), 1, LB_MAX_THREADS},
    {"--repeat", PUZZLES, set_count, FIELD(repeat), 1, UINT32_MAX},
    {"--backend", PUZZLES | FOR(CHECK) | FOR(SIMULATE), set_text, FIELD(backend), 0, 0},
    {"--max-memory", PUZZLES | FOR(SIMULATE), set_memory, 0, 0, 0},
    {"--pages", PUZZLES, set_pages, 0, 0, 0},
    {"--json", PUZZLES | FOR(LIST), set_format, JSON, 0, 0},
    {"--sequence", FOR(DAY15), set_format, SEQUENCE, 0, 0},
    {"--history", FOR(DAY24), set_format, HISTORY, 0, 0},
    {"--draw", FOR(DAY24), set_format, DRAW, 0, 0},
    {"--rle", FOR(DAY24), set_format, RLE, 0, 0},
    {"--list-cases", FOR(CHECK), set_format, CASES, 0, 0},
    {"--seed", FOR(GEN) | FOR(CHECK), set_count, FIELD(seed), 0, UINT64_MAX - 1},
    {"--shape", FOR(GEN), set_text, FIELD(shape), 0, 0},
    {"--output", FOR(SIMULATE), set_text, FIELD(output), 0, 0},
    {"-o", FOR(SIMULATE), set_text, FIELD(output), 0, 0},
};

static bool takes_value(const option *known) {
    return known->read != set_flag && known->read != set_format;
}

static const option *find_option(const char *word) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < LB_COUNT(OPTIONS); i++) {
        if (strlen(OPTIONS[i].name) == length && strncmp(word, OPTIONS[i].name, length) == 0)
            return &OPTIONS[i];
    }
    return NULL;
}

static exit_code refuse_option(const char *word, command chosen) {
    const char *names[LB_COUNT(OPTIONS)];
    size_t count = 0;
    for (size_t i = 0; i < LB_COUNT(OPTIONS); i++) {
        bool applies = chosen == NO_COMMAND || OPTIONS[i].commands & FOR(chosen);
        if (applies && OPTIONS[i].name[1] == '-') names[count++] = OPTIONS[i].name;
    }
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    return refuse_unknown("option", name, names, count);
}

/* Reads the option at `**word`, and moves `*word` on to its value if that is a word of its own. */
static exit_code read_option(char ***word, arguments *given) {
    const option *known = find_option(**word);
    if (!known) return refuse_option(**word, given->command);
    if (given->command == NO_COMMAND && known->commands != ANY)
        return FAIL(EXIT_USAGE, "give the command before %s; `layoutbench --help` lists them",
                    known->name);
    if (!(known->commands & FOR(given->command)))
        return FAIL(EXIT_USAGE, "%s has no option %s; `layoutbench %s --help` lists its options",
                    COMMAND_NAMES[given->command], known->name, COMMAND_NAMES[given->command]);

    const char *equals = strchr(**word, '=');
    if (!takes_value(known))
        return equals ? FAIL(EXIT_USAGE, "%s takes no value", known->name)
                      : known->read(known, NULL, given);
    const char *value = equals ? equals + 1 : *++*word;
    if (!value) return FAIL(EXIT_USAGE, "%s needs a value", known->name);
    return known->read(known, value, given);
}

static exit_code read_operand(const char *word, arguments *given) {
    if (given->command == NO_COMMAND) {
        for (command each = LIST; each < NO_COMMAND; each++) {
            if (strcmp(word, COMMAND_NAMES[each]) == 0) given->command = each;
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

exit_code read_arguments(int count, char **words, arguments *given) {
    *given = (arguments){.command = NO_COMMAND, .repeat = 1, .seed = 1, .max_memory = UINT64_MAX};
    bool options_ended = false;
    for (char **word = words + 1; word < words + count; word++) {
        exit_code code = EXIT_OK;
        if (options_ended || (*word)[0] != '-' || (*word)[1] == '\0') {
            code = read_operand(*word, given);
        } else if (strcmp(*word, "--") == 0) {
            options_ended = true;
        } else {
            code = read_option(&word, given);
        }
        if (code != EXIT_OK) return code;
    }
    return EXIT_OK;
}
