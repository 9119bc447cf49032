#include "options.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SUGGESTIONS = 64 };

static void *field_of(const option *self, void *settings) {
    return (char *)settings + self->field;
}

exit_code set_flag(const option *self, const char *value, void *settings) {
    (void)value;
    bool *flag = field_of(self, settings);
    *flag = true;
    return EXIT_OK;
}

exit_code set_text(const option *self, const char *value, void *settings) {
    const char **text = field_of(self, settings);
    *text = value;
    return EXIT_OK;
}

exit_code read_count_between(const char *name, const char *text, uint64_t least, uint64_t most,
                             exit_code too_large, uint64_t *count) {
    if (!read_count(text, count) || *count < least)
        return FAIL(EXIT_USAGE, "%s needs a whole number, %" PRIu64 " or more, not '%s'", name,
                    least, text);
    if (*count > most)
        return FAIL(too_large, "%s %s is over the limit of %" PRIu64, name, text, most);
    return EXIT_OK;
}

exit_code set_count(const option *self, const char *value, void *settings) {
    return read_count_between(self->name, value, self->least, self->most, EXIT_USAGE,
                              field_of(self, settings));
}

exit_code set_limited(const option *self, const char *value, void *settings) {
    return read_count_between(self->name, value, self->least, self->most, EXIT_TOO_BIG,
                              field_of(self, settings));
}

exit_code set_size(const option *self, const char *value, void *settings) {
    if (read_size(value, field_of(self, settings))) return EXIT_OK;
    return FAIL(EXIT_USAGE, "%s needs a size such as 512M or 1.5G, not '%s'", self->name, value);
}

exit_code set_pages(const option *self, const char *value, void *settings) {
    static const char *const policies[] = {
        [LB_PAGES_AUTO] = "auto",
        [LB_PAGES_SMALL] = "small",
        [LB_PAGES_HUGE] = "huge",
    };
    lb_pages *pages = field_of(self, settings);
    for (size_t i = 0; i < LB_COUNT(policies); i++) {
        if (strcmp(value, policies[i]) == 0) {
            *pages = (lb_pages)i;
            return EXIT_OK;
        }
    }
    return refuse_unknown("page policy", value, policies, LB_COUNT(policies));
}

exit_code load_plugin(const option *self, const char *value, void *settings) {
    (void)self;
    (void)settings;
    lb_message message;
    lb_status status = lb_plugin_load(value, &message);
    if (status != LB_OK) return FAIL(exit_code_for(status), "%s: %s", value, message.text);
    return EXIT_OK;
}

static const option *find_option(const parser *self, const char *word) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < self->option_count; i++) {
        const option *known = &self->options[i];
        if (strlen(known->name) == length && strncmp(word, known->name, length) == 0) return known;
    }
    return NULL;
}

static exit_code refuse_option(const parser *self, const char *word) {
    const char *names[MAX_SUGGESTIONS];
    size_t count = 0;
    for (size_t i = 0; i < self->option_count && count < MAX_SUGGESTIONS; i++) {
        const option *known = &self->options[i];
        bool applies = !self->command_name || (known->commands & FOR(self->command));
        bool is_long = known->name[1] == '-';
        if (applies && is_long) names[count++] = known->name;
    }
    char name[64];
    int name_length = (int)strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", name_length, word);
    return refuse_unknown("option", name, names, count);
}

/* Reads the option at `words[*at]`. If the next word is its value, `*at` moves on to that. */
static exit_code read_option(const parser *self, char **words, size_t *at) {
    const char *word = words[*at];
    const option *known = find_option(self, word);
    if (!known) return refuse_option(self, word);
    if (!self->command_name && known->commands != ANY)
        return FAIL(EXIT_USAGE, "give the command before %s; `%s --help` lists them", known->name,
                    PROGRAM_NAME);
    if (!(known->commands & FOR(self->command)))
        return FAIL(EXIT_USAGE, "%s has no option %s; `%s %s --help` lists its options",
                    self->command_name, known->name, PROGRAM_NAME, self->command_name);

    const char *equals = strchr(word, '=');
    if (known->form == FLAG) {
        if (equals) return FAIL(EXIT_USAGE, "%s takes no value", known->name);
        return known->read(known, NULL, self->settings);
    }
    if (equals) return known->read(known, equals + 1, self->settings);

    *at += 1;
    const char *value = words[*at];
    if (!value) return FAIL(EXIT_USAGE, "%s needs a value", known->name);
    return known->read(known, value, self->settings);
}

static exit_code read_operand(parser *self, const char *word) {
    if (!self->read_operand) return FAIL(EXIT_USAGE, "unexpected argument '%s'", word);
    return self->read_operand(self, word);
}

/* A dash alone is an operand, because it stands for standard input. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && word[1] != '\0';
}

exit_code read_words(parser *self, char **words) {
    bool options_ended = false;
    for (size_t at = 0; words[at]; at++) {
        const char *word = words[at];
        exit_code code = EXIT_OK;
        if (options_ended || !looks_like_option(word)) {
            code = read_operand(self, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            code = read_option(self, words, &at);
        }
        if (code != EXIT_OK) return code;
    }
    return EXIT_OK;
}
