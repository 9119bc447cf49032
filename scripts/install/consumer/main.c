/* Prints the number spoken on turn 2020 of the game whose starting numbers are its argument. */
#include <inttypes.h>
#include <layoutbench.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : "0,3,6";
    lb_heap heap = lb_heap_make(lb_memory_available(), LB_PAGES_AUTO);
    lb_input input;
    lb_message message;
    if (lb_parse(LB_DAY15, text, strlen(text), &heap.allocator, &input, &message) != LB_OK) {
        fprintf(stderr, "%zu:%zu: %s\n", message.line, message.column, message.text);
        return 2;
    }

    lb_options options = {.size = sizeof options, .last = 2020, .threads = 1};
    lb_answer answer = {.at = 2020};
    const lb_backend *backend = lb_backend_choose(&input, &options, heap.budget);
    lb_status status = lb_solve(backend, &input, &options, &heap.allocator, &answer, 1);
    if (status == LB_OK) printf("%" PRIu64 "\n", answer.value);
    lb_input_release(&input, &heap.allocator);
    return status != LB_OK;
}
