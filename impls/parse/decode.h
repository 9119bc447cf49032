/* Turns a file's bytes into characters. */
#pragma once

#include "support/message.h"

/* Stands where a file stops being valid in its encoding, and ends the characters. */
enum { LB_UNDECODABLE = -2 };

/* ASCII is read where it lies. Anything else is a copy, of four bytes a character. */
typedef struct lb_characters {
    const char *ascii;
    int32_t *code_points;
    size_t count, held_bytes;
} lb_characters;

/* On success `characters` is the caller's to release, and may point into `bytes`. */
lb_status lb_decode(const char *bytes, size_t length, lb_allocator *memory,
                    lb_characters *characters, lb_message *message);
void lb_characters_release(lb_characters *characters, lb_allocator *memory);
