/* Names the files that people save by mistake in place of their input. */
#include <string.h>

#include "parse/parse.h"

enum { SAMPLE = 512 };

typedef struct signature {
    const char *start;
    size_t length;
    const char *cause;
} signature;

#define SIGNATURE(start, cause)                                                                    \
    { start, sizeof(start) - 1, cause }

static const signature SIGNATURES[] = {
    SIGNATURE("\0GITCRYPT", "this file is encrypted by git-crypt; run `git-crypt unlock`"),
    SIGNATURE("version https://git-lfs", "this is a Git LFS pointer; run `git lfs pull`"),
    SIGNATURE("\x1f\x8b", "this is a binary file, compressed by gzip; unpack it first"),
    SIGNATURE("PK\3\4", "this is a binary file (a zip archive, spreadsheet or document); save "
                        "the input as plain text"),
    SIGNATURE("%PDF", "this is a binary file (PDF); save the input as plain text"),
    SIGNATURE("{\\rtf", "this is rich text (RTF); save the input as plain text"),
    SIGNATURE("\xff\xfe\0\0", "this is UTF-32 or binary; save the input as UTF-8"),
};

bool lb_is_error_reply(const char *line) {
    static const char *const phrases[] = {
        "error",  "not found",  "forbidden", "unauthorized", "denied",      "bad request",
        "log in", "please don", "gateway",   "unavailable",  "timed out",   "too many requests",
        "failed", "no such",    "traceback", "rate limit",   "redirecting", "moved permanently",
    };
    for (size_t i = 0; i < LB_COUNT(phrases); i++) {
        if (strstr(line, phrases[i])) return true;
    }
    return false;
}

const char *lb_recognise_bytes(const char *bytes, size_t length) {
    for (size_t i = 0; i < LB_COUNT(SIGNATURES); i++) {
        const signature *known = &SIGNATURES[i];
        if (length >= known->length && memcmp(bytes, known->start, known->length) == 0)
            return known->cause;
    }
    return NULL;
}

const char *lb_recognise_text(lb_text text) {
    while (text.current == ' ' || text.current == '\n') lb_text_advance(&text);
    char sample[SAMPLE + 1] = "";
    size_t controls = 0;
    for (size_t i = 0; i < SAMPLE && text.current != LB_END; i++, lb_text_advance(&text)) {
        controls += lb_is_control(text.current);
        sample[i] = (char)(text.current > 0 && text.current < 0x7f ? text.current : '?');
    }

    /* A stray control character is better shown at its own line and column. */
    if (controls > 2) return "this is a binary file, not text";
    if (sample[0] == '<' && strchr(sample, '>'))
        return "this is a saved web page or error page, not a puzzle input";
    sample[strcspn(sample, "\n")] = '\0';
    if (lb_is_error_reply(sample))
        return "this is a saved error page or message, not a puzzle input; download it again";
    return NULL;
}
