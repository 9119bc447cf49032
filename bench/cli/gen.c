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
        names[count++] = shape->name;
        if (given->shape && strcmp(given->shape, shape->name) != 0) continue;
        shape->write(stdout, &(uint64_t){given->seed});
        return EXIT_OK;
    }
    return refuse_unknown("shape", given->shape, names, count);
}

static const char HELP[] =
    "Writes a realistic input. A seed gives the same one everywhere and always.\n\n"
    "  --seed N            default 1\n"
    "  --shape SHAPE       one of the puzzle's shapes; the default is its first:\n";

const command GEN_COMMAND = {"gen", "PUZZLE", "write a realistic input",
                             HELP,  run_gen,  .kind = GEN};
