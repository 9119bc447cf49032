/* Counts and sizes as people write them: 30_000_000, 30,000,000, 3e7, 1.5G. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common.h"

static const char DIGITS[] = "0123456789";

/* Copies a number without its separators, and gives what follows it, or NULL if there is none. */
static const char *copy_number(const char *text, char *plain) {
    size_t leading = strspn(text, DIGITS), length = 0;
    if (leading == 0) return NULL;
    for (; *text && strchr("0123456789.eE+_,", *text); text++) {
        size_t group = strspn(text + 1, DIGITS);
        /* A comma must start a group of three, or 1,5 would be read as 15. */
        if (*text == ',' ? group != 3 || leading > 3 : strchr("_.", *text) && !group) return NULL;
        if (*text != ',' && *text != '_') plain[length++] = *text;
    }
    plain[length] = '\0';
    return text;
}

static uint64_t saturated(long double value) {
    return value < 0x1p64L ? (uint64_t)value : UINT64_MAX;
}

bool read_count(const char *text, uint64_t *count) {
    char plain[strlen(text) + 1], *end = NULL;
    if (!(text = copy_number(text, plain)) || *text) return false;
    *count = strtoull(plain, &end, 10);
    /* 30.000 is thirty thousand in much of the world, so a point needs an exponent. */
    if (!strpbrk(end, "eE")) return !*end;
    long double value = strtold(plain, &end);
    *count = saturated(value);
    return !*end && (*count == value || *count == UINT64_MAX);
}

bool read_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    char plain[strlen(text) + 1], *end = NULL;
    if (!(text = copy_number(text, plain))) return false;
    long double amount = strtold(plain, &end);
    text += *text == ' ';
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit) {
        amount *= UINT64_C(1024) << 10 * (unit - units);
        text += strcasecmp(text + 1, "ib") == 0 ? 2 : 1;
    }
    *bytes = saturated(amount);
    return !*end && (*text == '\0' || strcasecmp(text, "b") == 0);
}

size_text describe_size(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++) amount /= 1024;
    size_text described;
    snprintf(described.text, sizeof described.text, "%.*f %s", unit ? 1 : 0, amount, units[unit]);
    return described;
}
