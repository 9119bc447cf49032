/* Writes JSON strings. */
#include "cli.h"

void print_json_text(const char *before, const char *key, const char *text) {
    printf("%s\"%s\": \"", before, key);
    for (; text && *text; text++) {
        bool is_special = *text == '"' || *text == '\\' || (unsigned char)*text < ' ';
        printf(is_special ? "\\u%04x" : "%c", (unsigned char)*text);
    }
    putchar('"');
}
