/* Counts and sizes as people write them: 30_000_000, 30,000,000, 3e7, 1.5G. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common.h"

/* digits * 10^exponent, exactly; floating point would round a large seed. */
typedef struct decimal {
    uint64_t digits;
    int exponent;
    bool cut_short; /* the fraction has more digits than fit, and not only zeros */
} decimal;

static uint64_t times_plus(uint64_t value, uint64_t factor, uint64_t added) {
    return value > (UINT64_MAX - added) / factor ? UINT64_MAX : value * factor + added;
}

static size_t read_digits(const char **text, uint64_t *value) {
    size_t count = 0;
    for (; isdigit((unsigned char)**text); ++*text, count++)
        *value = times_plus(*value, 10, (uint64_t)(**text - '0'));
    return count;
}

static bool read_fraction(const char **text, decimal *number) {
    size_t length = strspn(*text, "0123456789"), needed = length;
    while (needed > 0 && (*text)[needed - 1] == '0') needed--;
    for (size_t i = 0; i < needed && !number->cut_short; i++) {
        uint64_t longer = times_plus(number->digits, 10, (uint64_t)((*text)[i] - '0'));
        number->cut_short = longer == UINT64_MAX;
        if (!number->cut_short) number->digits = longer, number->exponent--;
    }
    *text += length;
    return length > 0;
}

static bool read_decimal(const char **text, decimal *number) {
    *number = (decimal){0};
    size_t leading = read_digits(text, &number->digits);
    if (leading == 0) return false;

    /* A comma must start a group of three, or 1,5 would be read as 15. */
    while (**text == '_' || **text == ',') {
        bool comma = *(*text)++ == ',';
        size_t group = read_digits(text, &number->digits);
        if (comma ? group != 3 || leading > 3 : group == 0) return false;
    }
    if (**text == '.') {
        ++*text;
        if (!read_fraction(text, number)) return false;
    }
    if (**text == 'e' || **text == 'E') {
        *text += (*text)[1] == '+' ? 2 : 1;
        uint64_t exponent = 0;
        if (read_digits(text, &exponent) == 0) return false;
        number->exponent += (int)LB_MIN(exponent, 1000000);
    }
    for (; number->exponent > 0; number->exponent--)
        number->digits = times_plus(number->digits, 10, 0);
    return true;
}

bool read_count(const char *text, uint64_t *count) {
    /* 30.000 is thirty thousand in much of the world, so a point needs an exponent. */
    if (strchr(text, '.') && !strpbrk(text, "eE")) return false;
    decimal number;
    if (!read_decimal(&text, &number) || *text) return false;
    *count = number.digits;
    return number.exponent == 0 && (!number.cut_short || number.digits == UINT64_MAX);
}

bool read_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    decimal number;
    if (!read_decimal(&text, &number)) return false;
    text += *text == ' ';

    double amount = (double)number.digits, divisor = 1;
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit) {
        amount *= (double)(UINT64_C(1024) << 10 * (unit - units));
        text += strcasecmp(text + 1, "ib") == 0 ? 2 : 1;
    }
    for (; number.exponent < 0; number.exponent++) divisor *= 10;
    amount /= divisor;
    *bytes = amount < 0x1p64 ? (uint64_t)amount : UINT64_MAX;
    return *text == '\0' || strcasecmp(text, "b") == 0;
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
