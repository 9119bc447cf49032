/* Counts and sizes as people write them: 30_000_000, 30,000,000, 3e7, 1.5G. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common.h"

static const char DIGITS[] = "0123456789";

/* Copies a number to `plain` without its separators. Returns the text that follows the number, or
 * NULL if the text does not start with a well-formed one. */
static const char *copy_number(const char *text, char *plain) {
    size_t leading_digits = strspn(text, DIGITS);
    if (leading_digits == 0) return NULL;

    size_t length = 0;
    for (; *text && strchr("0123456789.eE+_,", *text); text++) {
        size_t digits_after = strspn(text + 1, DIGITS);
        /* A comma must start a group of three, or 1,5 would be read as 15. */
        bool marks_thousands = digits_after == 3 && leading_digits <= 3;
        if (*text == ',' && !marks_thousands) return NULL;
        bool needs_digit = *text == '_' || *text == '.';
        if (needs_digit && digits_after == 0) return NULL;

        bool is_separator = *text == ',' || *text == '_';
        if (!is_separator) plain[length++] = *text;
    }
    plain[length] = '\0';
    return text;
}

static uint64_t saturated(long double value) {
    const long double two_to_the_64 = 0x1p64L;
    return value < two_to_the_64 ? (uint64_t)value : UINT64_MAX;
}

bool read_count(const char *text, uint64_t *count) {
    char plain[strlen(text) + 1];
    const char *rest = copy_number(text, plain);
    if (!rest || *rest != '\0') return false;

    char *end = NULL;
    bool has_exponent = strpbrk(plain, "eE");
    if (!has_exponent) {
        /* This refuses a point, because 30.000 is thirty thousand in much of the world. */
        *count = strtoull(plain, &end, 10);
        return *end == '\0';
    }
    long double value = strtold(plain, &end);
    *count = saturated(value);
    bool is_whole = *count == value;
    bool is_too_large = *count == UINT64_MAX;
    return *end == '\0' && (is_whole || is_too_large);
}

/* Reads what follows the number in a size, such as "", "B", "k", "MB" or " GiB". */
static bool read_unit(const char *text, uint64_t *unit_bytes) {
    static const char prefixes[] = "KMGT";
    *unit_bytes = 1;
    if (*text == ' ') text++;
    if (*text == '\0') return true;

    const char *prefix = strchr(prefixes, toupper((unsigned char)*text));
    if (!prefix) return strcasecmp(text, "b") == 0;
    for (const char *each = prefixes; each <= prefix; each++) *unit_bytes *= 1024;
    const char *ending = text + 1;
    return *ending == '\0' || strcasecmp(ending, "b") == 0 || strcasecmp(ending, "ib") == 0;
}

bool read_size(const char *text, uint64_t *bytes) {
    char plain[strlen(text) + 1];
    const char *unit = copy_number(text, plain);
    if (!unit) return false;
    uint64_t unit_bytes = 0;
    if (!read_unit(unit, &unit_bytes)) return false;

    char *end = NULL;
    long double amount = strtold(plain, &end);
    *bytes = saturated(amount * unit_bytes);
    return *end == '\0';
}

size_text describe_size(uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    while (amount >= 1024) {
        amount /= 1024;
        unit++;
    }
    int decimals = unit == 0 ? 0 : 1;
    size_text described;
    snprintf(described.text, sizeof described.text, "%.*f %s", decimals, amount, units[unit]);
    return described;
}
