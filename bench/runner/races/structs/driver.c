/* Runs one layout of a user's struct: `PROGRAM COUNT WARM_UPS STEPS`.
 *
 * It fills fresh records and times the last steps. Its last line has their seconds and CPU
 * seconds, the bytes of the records, and a hash of every return value and field.
 */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* build.py writes these for each layout. The list of arrays ends with zeros. */
extern const struct lb_array {
    char *start;
    size_t size; /* of an element */
} lb_arrays[];
extern const struct lb_word {
    uint64_t mask;  /* of the bits that are neither padding nor a pointer */
    int is_pointer; /* 2 if it may point to a record */
} lb_words[];
extern const size_t lb_word_count;
void lb_fill(size_t count);
uint64_t lb_step(size_t count);
void lb_load(size_t index, void *record); /* as the struct is written */
size_t lb_index(uintptr_t pointer);

/* Where pointers to records start from, if the fields lie apart. They are never followed. */
static char origin;
char *const lb_origin = &origin;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* Addresses differ between layouts. A pointer to a record counts as its index, and any other only
 * as null or not. */
static uint64_t mix_record(uint64_t hash, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < lb_word_count; i++) {
        uint64_t value = words[i] & lb_words[i].mask;
        if (lb_words[i].is_pointer) value = words[i] != 0;
        if (lb_words[i].is_pointer > 1 && lb_index(words[i]) <= count) value += lb_index(words[i]);
        hash = mix(hash, value);
    }
    return hash;
}

/* Asks for huge pages, as the library's allocator does, and takes the page faults now. */
static void prepare(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise(start - before, before + bytes, MADV_HUGEPAGE);
#endif
    memset(start, 0, bytes);
}

static double now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    size_t count = strtoul(argv[1], NULL, 10), bytes = 0;
    size_t warm_ups = strtoul(argv[2], NULL, 10), steps = strtoul(argv[3], NULL, 10);
    for (const struct lb_array *array = lb_arrays; array->start; array++) {
        prepare(array->start, count * array->size);
        bytes += count * array->size;
    }
    lb_fill(count);
    puts("\nlayoutbench: filled");
    fflush(stdout);

    uint64_t hash = 0;
    for (size_t i = 0; i < warm_ups; i++) hash = mix(hash, lb_step(count));
    double cpu_start = now(CLOCK_PROCESS_CPUTIME_ID), start = now(CLOCK_MONOTONIC);
    for (size_t i = 0; i < steps; i++) hash = mix(hash, lb_step(count));
    double end = now(CLOCK_MONOTONIC), cpu_end = now(CLOCK_PROCESS_CPUTIME_ID);

    uint64_t *record = calloc(lb_word_count, sizeof *record);
    for (size_t i = 0; record && i < count; i++) {
        lb_load(i, record);
        hash = mix_record(hash, record, count);
    }
    free(record);
    printf("\nlayoutbench: %.9f %.9f %zu %llu\n", end - start, cpu_end - cpu_start, bytes,
           (unsigned long long)hash);
    return 0;
}
