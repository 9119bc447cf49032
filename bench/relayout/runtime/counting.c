/* Only the counting build uses this. It counts what each site in the source meets.
 *
 * The counts go straight into a shared file, so they outlive a crash, and several processes can add
 * to them. count.py makes that file and reads it, and has the same structure as below.
 */
#define _GNU_SOURCE
#include "runtime.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLICES = 16 }; /* each thread counts in a slice of its own, while there are enough */

typedef enum trouble {
    NO_TROUBLE,
    CRASH,          /* the site is the last that let a token out as another kind of pointer */
    STRAY_TOKEN,    /* the site met a token that was moved by bytes, and not by records */
    NOT_ALLOCATING, /* the site's call allocated something other than its result */
    INNER_ADDRESS,  /* the site met a record that was found from the address of a field */
} trouble;

typedef struct counts {
    uint64_t moved;
    uint64_t plain;
    uint64_t sorted; /* copies that qsort was working on */
} counts;

typedef struct tally {
    uint64_t site_count; /* site 0 stands for none */
    uint64_t threads;
    uint64_t trouble;
    uint64_t troubled_site;
    uint64_t last_escape;
    /* After these come a word for each site, which is 1 if it must not ask for records, and then
     * the slices. */
    uint64_t is_barred[];
} tally;

static tally *shared;
__thread counts *lb_slice; /* the glue adds to it directly, once it is set */
static __thread int wanting_site;

static void note_trouble(trouble kind, uint64_t site) {
    if (!shared || shared->trouble != NO_TROUBLE) return;
    shared->trouble = kind;
    shared->troubled_site = site;
}

static void give_up(trouble kind, int site) {
    note_trouble(kind, (uint64_t)site);
    _exit(EXIT_FAILURE);
}

static void on_fault(int number) {
    /* NOLINTNEXTLINE(bugprone-signal-handler): it only reads and clears two variables */
    if (wanting_site && lb_stop_wanting()) note_trouble(NOT_ALLOCATING, (uint64_t)wanting_site);
    note_trouble(CRASH, shared->last_escape);
    signal(number, SIG_DFL);
    raise(number);
}

/* Without the file nothing is counted. That is so for a tool that the build itself runs. */
__attribute__((constructor(101))) static void open_tally(void) {
    const char *path = getenv("LAYOUTBENCH_TALLY");
    int file = path ? open(path, O_RDWR) : -1;
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) return;
    void *mapped = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED) return;
    shared = mapped;
    signal(SIGSEGV, on_fault);
    signal(SIGBUS, on_fault);
}

static counts *counts_of(int site) {
    if (!lb_slice) {
        uint64_t thread = __atomic_fetch_add(&shared->threads, 1, __ATOMIC_RELAXED);
        counts *slices = (counts *)&shared->is_barred[shared->site_count];
        lb_slice = slices + thread % SLICES * shared->site_count;
    }
    return &lb_slice[site];
}

/* For a site that is handed a pointer, which may or may not be to records. */
void *lb_count_pointer(int site, const void *pointer) {
    if (!shared || !pointer) return (void *)pointer;
    if (lb_is_token(pointer)) {
        counts_of(site)->moved++;
    } else {
        counts_of(site)->plain++;
    }
    return (void *)pointer;
}

void lb_count_plain_access(int site, const void *record) {
    if (!shared) return;
    if (lb_pool_holds(record)) give_up(INNER_ADDRESS, site);
    if (lb_is_being_sorted(record)) {
        counts_of(site)->sorted++;
    } else {
        counts_of(site)->plain++;
    }
}

void lb_count_moved_access(int site) {
    if (shared) counts_of(site)->moved++;
}

void lb_stray_token(int site) {
    give_up(STRAY_TOKEN, site);
}

/* For a site that turns a pointer to records into another kind of pointer, or into a number. */
void *lb_count_escape(int site, const void *pointer) {
    if (shared && lb_is_token(pointer)) shared->last_escape = (uint64_t)site;
    return lb_count_pointer(site, pointer);
}

void lb_count_want(int site) {
    if (shared && shared->is_barred[site]) return;
    wanting_site = site;
    lb_want_records();
}

/* `result` is what the call gave, or NULL if it gives its records in some other way. */
void lb_count_got(int site, const void *result) {
    void *records = lb_stop_wanting();
    wanting_site = 0;
    if (!records) return;
    if (result && result != records) give_up(NOT_ALLOCATING, site);
    lb_count_pointer(site, records);
}
