/* These stand in for the functions of the C library that take records as bytes.
 *
 * Each gathers any moved records into a buffer, where they lie as the struct is written. It then
 * calls the real function, and scatters them back.
 */
#define _GNU_SOURCE
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RECORD_ALIGNMENT = 64, CHUNK_BYTES = 64 << 10 };

/* A moved record is copied through this, since the other side may be unaligned or only a part. */
static __thread char *spare_record;
static __thread const char *sorted_start;
static __thread size_t sorted_size;

static char *new_buffer(size_t size) {
    void *buffer = NULL;
    if (posix_memalign(&buffer, RECORD_ALIGNMENT, size + 1) != 0) abort();
    return buffer;
}

static char *spare(void) {
    if (!spare_record) spare_record = new_buffer(lb_the_layout.record_size);
    return spare_record;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A token can point into a record only if tokens lie as far apart as the records would. */
static size_t offset_in_record(const void *token) {
    return ((uintptr_t)token - LB_ORIGIN) % lb_the_layout.stride;
}

/* Gives the pointer that many bytes further on in the records as they are written. */
static char *advanced(const void *pointer, size_t bytes) {
    if (!lb_is_token(pointer)) return (char *)pointer + bytes;
    size_t total = offset_in_record(pointer) + bytes;
    char *record = lb_token_of(lb_index_of(pointer) + total / lb_the_layout.record_size);
    return record + total % lb_the_layout.record_size;
}

static void gather_bytes(char *to, const void *token, size_t size) {
    size_t skipped = offset_in_record(token);
    for (size_t index = lb_index_of(token); size > 0; index++) {
        size_t part = smaller(size, lb_the_layout.record_size - skipped);
        lb_the_layout.gather(lb_token_of(index), spare());
        memcpy(to, spare() + skipped, part);
        to += part;
        size -= part;
        skipped = 0;
    }
}

static void scatter_bytes(void *token, const char *from, size_t size) {
    size_t skipped = offset_in_record(token);
    for (size_t index = lb_index_of(token); size > 0; index++) {
        size_t part = smaller(size, lb_the_layout.record_size - skipped);
        if (part < lb_the_layout.record_size) lb_the_layout.gather(lb_token_of(index), spare());
        memcpy(spare() + skipped, from, part);
        lb_the_layout.scatter(lb_token_of(index), spare());
        from += part;
        size -= part;
        skipped = 0;
    }
}

static bool are_whole_records(const void *token, size_t size) {
    return offset_in_record(token) == 0 && size % lb_the_layout.record_size == 0;
}

/* Gives a copy of those bytes, which the caller must free. */
static char *copy_of(const void *pointer, size_t size) {
    char *buffer = new_buffer(size);
    lb_memmove(buffer, pointer, size);
    return buffer;
}

void *lb_memmove(void *to, const void *from, size_t size) {
    if (!lb_is_token(to) && !lb_is_token(from)) return memmove(to, from, size);
    if (!lb_is_token(to)) {
        gather_bytes(to, from, size);
    } else if (!lb_is_token(from)) {
        scatter_bytes(to, from, size);
    } else if (are_whole_records(to, size) && are_whole_records(from, size)) {
        lb_pool_copy(lb_index_of(to), lb_index_of(from), size / lb_the_layout.record_size);
    } else {
        char *buffer = copy_of(from, size);
        scatter_bytes(to, buffer, size);
        free(buffer);
    }
    return to;
}

void *lb_memcpy(void *to, const void *from, size_t size) {
    return lb_memmove(to, from, size);
}

void *lb_memset(void *to, int byte, size_t size) {
    if (!lb_is_token(to)) return memset(to, byte, size);
    if (are_whole_records(to, size)) {
        lb_pool_fill(lb_index_of(to), byte, size / lb_the_layout.record_size);
        return to;
    }
    char *buffer = memset(new_buffer(size), byte, size);
    scatter_bytes(to, buffer, size);
    free(buffer);
    return to;
}

int lb_memcmp(const void *a, const void *b, size_t size) {
    if (!lb_is_token(a) && !lb_is_token(b)) return memcmp(a, b, size);
    char *first = copy_of(a, size);
    char *second = copy_of(b, size);
    int order = memcmp(first, second, size);
    free(first);
    free(second);
    return order;
}

typedef int comparison(const void *, const void *);

bool lb_is_being_sorted(const void *address) {
    return (uintptr_t)address - (uintptr_t)sorted_start < sorted_size;
}

void lb_qsort(void *base, size_t count, size_t size, comparison *compare) {
    if (!lb_is_token(base)) {
        qsort(base, count, size, compare);
        return;
    }
    char *buffer = copy_of(base, count * size);
    sorted_start = buffer;
    sorted_size = count * size;
    qsort(buffer, count, size, compare);
    sorted_size = 0;
    scatter_bytes(base, buffer, count * size);
    free(buffer);
}

/* It probes in the same order as the C library's, so that it finds the same one of equal keys. */
void *lb_bsearch(const void *key, const void *base, size_t count, size_t size,
                 comparison *compare) {
    if (!lb_is_token(base)) return bsearch(key, base, count, size, compare);
    size_t step = (size_t)(advanced(base, size) - (const char *)base);
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        char *probe = (char *)base + middle * step;
        int order = compare(key, probe);
        if (order == 0) return probe;
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return NULL;
}

/* Files are read and written some whole records at a time, so that no large buffer is needed. */
static size_t chunk_size(void) {
    return (CHUNK_BYTES / lb_the_layout.record_size + 1) * lb_the_layout.record_size;
}

size_t lb_fread(void *to, size_t size, size_t count, void *file) {
    if (!lb_is_token(to) || size == 0) return fread(to, size, count, file);
    char *buffer = new_buffer(chunk_size());
    size_t done = 0;
    while (done < size * count) {
        size_t wanted = smaller(chunk_size(), size * count - done);
        size_t got = fread(buffer, 1, wanted, file);
        scatter_bytes(advanced(to, done), buffer, got);
        done += got;
        if (got < wanted) break;
    }
    free(buffer);
    return done / size;
}

size_t lb_fwrite(const void *from, size_t size, size_t count, void *file) {
    if (!lb_is_token(from) || size == 0) return fwrite(from, size, count, file);
    char *buffer = new_buffer(chunk_size());
    size_t done = 0;
    while (done < size * count) {
        size_t wanted = smaller(chunk_size(), size * count - done);
        gather_bytes(buffer, advanced(from, done), wanted);
        size_t written = fwrite(buffer, 1, wanted, file);
        done += written;
        if (written < wanted) break;
    }
    free(buffer);
    return done / size;
}

ssize_t lb_read(int file, void *to, size_t size) {
    if (!lb_is_token(to)) return read(file, to, size);
    char *buffer = new_buffer(size);
    ssize_t got = read(file, buffer, size);
    if (got > 0) scatter_bytes(to, buffer, (size_t)got);
    free(buffer);
    return got;
}

ssize_t lb_write(int file, const void *from, size_t size) {
    if (!lb_is_token(from)) return write(file, from, size);
    char *buffer = copy_of(from, size);
    ssize_t written = write(file, buffer, size);
    free(buffer);
    return written;
}
