/* Gets the input's text from a file or standard input, and has it parsed. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common.h"

enum { FIRST_CAPACITY = 64 << 10, PIPE_BYTES = 1 << 20 };

static exit_code refuse_length(const source *read) {
    return FAIL(EXIT_TOO_BIG, "%s: the input is over the limit of %s", read->name,
                describe_size(LB_MAX_INPUT_BYTES).text);
}

static bool grow(source *into, size_t capacity) {
    /* A small buffer is not worth the time that it takes to ask the system what is available. */
    if (capacity > FIRST_CAPACITY) {
        size_t extra = capacity - into->length;
        if (extra >= lb_memory_available()) return false;
    }
    char *larger = realloc(into->text, capacity);
    if (!larger) return false;
    into->text = larger;
    return true;
}

/* Stops one byte past the limit, so that an endless stream is refused too. */
static exit_code read_all(int descriptor, size_t capacity, source *into) {
    while (true) {
        if (!grow(into, capacity))
            return FAIL(EXIT_TOO_BIG, "%s: reading the input needs %s, more than is available",
                        into->name, describe_size(capacity).text);

        while (into->length < capacity) {
            ssize_t count = read(descriptor, into->text + into->length, capacity - into->length);
            if (count == 0) {
                into->text[into->length] = '\0';
                return EXIT_OK;
            }
            if (count < 0 && errno != EINTR)
                return FAIL(EXIT_USAGE, "%s: cannot read: %s", into->name, strerror(errno));
            if (count > 0) into->length += (size_t)count;
        }
        if (into->length > LB_MAX_INPUT_BYTES) return refuse_length(into);
        capacity = LB_MIN(2 * capacity, LB_MAX_INPUT_BYTES + 1);
    }
}

static exit_code read_descriptor(int descriptor, source *into) {
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return FAIL(EXIT_USAGE, "%s: cannot read: %s", into->name, strerror(errno));
    if (S_ISDIR(about.st_mode))
        return FAIL(EXIT_USAGE, "%s: is a directory (a folder), not an input file", into->name);
#ifdef F_SETPIPE_SZ
    /* A wider pipe means fewer switches between the writer and this process. */
    if (S_ISFIFO(about.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, PIPE_BYTES);
#endif
    if (!S_ISREG(about.st_mode)) return read_all(descriptor, FIRST_CAPACITY, into);
    if ((uint64_t)about.st_size > LB_MAX_INPUT_BYTES) return refuse_length(into);
    return read_all(descriptor, (size_t)about.st_size + 1, into);
}

exit_code read_file(const char *path, const char *hint, source *into) {
    *into = (source){.name = path};
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return FAIL(EXIT_USAGE, "%s: cannot open: %s%s", path, strerror(errno), hint);
    exit_code code = read_descriptor(descriptor, into);
    close(descriptor);
    return code;
}

exit_code read_standard_input(source *into) {
    *into = (source){.name = "<stdin>"};
    return read_descriptor(STDIN_FILENO, into);
}

exit_code parse_source(const lb_problem *problem, const source *read, lb_heap *heap,
                       lb_input *input, bool show_notice) {
    lb_message message;
    lb_status status =
        lb_parse(problem->id, read->text, read->length, &heap->allocator, input, &message);
    bool has_notice = status == LB_OK && message.text[0] != '\0';
    if (status != LB_OK || (has_notice && show_notice)) print_message(read->name, &message);
    return exit_code_for(status);
}
