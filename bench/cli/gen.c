/* layoutbench gen */
#include <string.h>

#include "cli.h"

static exit_code run_gen(const arguments *given) {
    if (!given->operand)
        return FAIL(EXIT_USAGE, "gen needs a puzzle; `layoutbench --help` lists them");
    const lb_problem *problem = find_problem(given->operand);
    if (!problem) return EXIT_USAGE;

    const char *names[MAX_NAMES];
    size_t count = 0;
    for (const lb_shape *shape = problem->shapes; shape->name && count < MAX_NAMES; shape++) {
        bool is_chosen = !given->shape || strcmp(given->shape, shape->name) == 0;
        if (is_chosen) {
            uint64_t random = given->seed;
            shape->write(stdout, &random);
            return EXIT_OK;
        }
        names[count++] = shape->name;
    }
    return refuse_unknown("shape", given->shape, names, count);
}

static const char HELP[] =
    "Writes a realistic input. A seed gives the same one everywhere and always.\n\n"
    "  --seed N            default 1\n"
    "  --shape SHAPE       one of the puzzle's shapes; the default is its first:\n";

const command GEN_COMMAND = {
    .name = "gen",
    .operands = "PUZZLE",
    .summary = "write a realistic input",
    .options = HELP,
    .run = run_gen,
    .kind = GEN,
};
