#include "parse/decode.h"

#include <iconv.h>
#include <string.h>

/* glibc has UCS-4 built in, where UTF-32 is a module that may not be installed. */
#define CODE_POINTS (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "UCS-4LE" : "UCS-4BE")

static bool skip_mark(const char **bytes, size_t *length, const char *mark) {
    if (*length < strlen(mark) || memcmp(*bytes, mark, strlen(mark)) != 0) return false;
    *bytes += strlen(mark);
    *length -= strlen(mark);
    return true;
}

/* Without a byte order mark, UTF-16 shows as a zero in every other byte. */
static bool has_zero_in_every_other_byte(const char *bytes, size_t length, size_t parity) {
    for (size_t i = 0; i < LB_MIN(length, 8); i++) {
        if ((bytes[i] == 0) != (i % 2 == parity)) return false;
    }
    return length >= 2;
}

/* Moves past any byte order mark, and names the kind of UTF-16 or gives NULL. */
static const char *name_utf16(const char **bytes, size_t *length) {
    if (skip_mark(bytes, length, "\xef\xbb\xbf")) return NULL;
    if (skip_mark(bytes, length, "\xff\xfe") || has_zero_in_every_other_byte(*bytes, *length, 1))
        return "UTF-16LE";
    if (skip_mark(bytes, length, "\xfe\xff") || has_zero_in_every_other_byte(*bytes, *length, 0))
        return "UTF-16BE";
    return NULL;
}

static bool is_ascii(const char *bytes, size_t length) {
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) bits |= (unsigned char)bytes[i];
    return bits < 0x80;
}

static lb_status convert(const char *encoding, const char *bytes, size_t length,
                         lb_characters *characters, lb_message *message) {
    iconv_t converter = iconv_open(CODE_POINTS, encoding);
    if ((intptr_t)converter == -1)
        return LB_REFUSE(message, ((lb_place){1, 1}),
                         "this system's iconv can't read %s; save the input as UTF-8", encoding);
    char *in = (char *)bytes, *out = (char *)characters->code_points;
    size_t room = characters->held_bytes;
    iconv(converter, &in, &length, &out, &room);
    iconv_close(converter);

    characters->count = (characters->held_bytes - room) / sizeof(int32_t);
    /* A shell that appends a newline to UTF-16 adds a single byte. */
    if (length > 0)
        characters->code_points[characters->count++] =
            length == 1 && *in == '\n' ? '\n' : LB_UNDECODABLE;
    return LB_OK;
}

lb_status lb_decode(const char *bytes, size_t length, lb_allocator *memory,
                    lb_characters *characters, lb_message *message) {
    const char *utf16 = name_utf16(&bytes, &length);
    if (length == 0 || (!utf16 && is_ascii(bytes, length))) {
        *characters = (lb_characters){.ascii = bytes, .count = length};
        return LB_OK;
    }

    size_t size = (utf16 ? (length + 1) / 2 : length) * sizeof(int32_t);
    *characters = (lb_characters){.code_points = memory->allocate(memory, size)};
    if (!characters->code_points)
        return LB_FAIL(LB_NO_MEMORY, message, LB_NOWHERE,
                       "the input is not plain ASCII, and decoding it needs %zu bytes, which is "
                       "over the memory budget",
                       size);
    characters->held_bytes = size;

    lb_status status = convert(utf16 ? utf16 : "UTF-8", bytes, length, characters, message);
    /* Latin-1 has no mark: it is what is not UTF-8. */
    if (status == LB_OK && !utf16 &&
        characters->code_points[characters->count - 1] == LB_UNDECODABLE)
        status = convert("ISO-8859-1", bytes, length, characters, message);
    if (status != LB_OK) lb_characters_release(characters, memory);
    return status;
}

void lb_characters_release(lb_characters *characters, lb_allocator *memory) {
    if (characters->held_bytes)
        memory->release(memory, characters->code_points, characters->held_bytes);
    *characters = (lb_characters){0};
}
