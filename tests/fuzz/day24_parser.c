/* The fast reader against the general one. */
#include <stdlib.h>

#include "../portable/same_parse.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!readers_agree((const char *)data, size)) abort();

    /* Raw bytes are seldom clean enough for the fast reader, so also read them as steps. */
    static const char *const pieces[] = {"e", "se", "sw", "w", "nw", "ne", "\n"};
    char *text = malloc(2 * size + 1);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        const char *piece = data[i] == UINT8_MAX ? "n" : pieces[data[i] % 7];
        while (*piece) text[length++] = *piece++;
    }
    if (!readers_agree(text, length)) abort();
    free(text);
    return 0;
}
