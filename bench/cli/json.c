/* Writes JSON strings. */
#include "cli.h"

void print_json_text(const char *before, const char *key, const char *text) {
    printf("%s\"%s\": \"", before, key);
    for (; text && *text; text++) {
        if (*text == '\n') {
            fputs("\\n", stdout);
        } else if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            printf("\\u%04x", (unsigned)*text);
        } else {
            putchar(*text);
        }
    }
    putchar('"');
}
