/* Writes the members of JSON objects. */
#include <inttypes.h>

#include "cli.h"

static void print_escaped(const char *text) {
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\' || byte < ' ') {
            printf("\\u%04x", byte);
        } else {
            putchar(byte);
        }
    }
}

void print_json_text(const char *before, const char *key, const char *text) {
    printf("%s\"%s\": \"", before, key);
    if (text) print_escaped(text);
    putchar('"');
}

void print_json_flag(const char *key, bool value) {
    printf(", \"%s\": %s", key, value ? "true" : "false");
}

void print_json_number(const char *key, uint64_t value) {
    printf(", \"%s\": %" PRIu64, key, value);
}
