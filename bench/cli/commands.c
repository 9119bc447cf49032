/* The list of commands, and their help. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"

const command *all_commands(void) {
    static command all[MAX_NAMES];
    size_t count = 0;
    all[count++] = LIST_COMMAND;
    for (const lb_problem *const *each = lb_problems; *each && count < MAX_NAMES / 2; each++) {
        all[count] = SOLVE_COMMAND;
        all[count].name = (*each)->name;
        all[count++].puzzle = (*each)->id;
    }
    all[count++] = GEN_COMMAND;
    all[count++] = CHECK_COMMAND;
#ifdef HAS_SIMULATOR
    all[count++] = SIMULATE_COMMAND;
#endif
    return all;
}

static void print_overview(void) {
    puts("Usage: layoutbench COMMAND [OPTION]...\n"
         "Solves each puzzle with interchangeable data layouts.\n");
    for (const command *each = all_commands(); each->name; each++) {
        printf("  %s %-*s %s", each->name, 24 - (int)strlen(each->name), each->operands,
               each->summary);
        const lb_problem *problem = lb_problem_of(each->puzzle);
        if (each->kind == SOLVE) printf(" %s, %s", problem->title, problem->subject);
        putchar('\n');
    }
    puts("\n`layoutbench COMMAND --help` lists a command's options. FILE may be - for standard "
         "input.\n"
         "Exit codes: 0 success, 1 failure or disagreement, 2 bad usage or input, 3 job too big.");
}

static void print_problem_help(const lb_problem *problem) {
    const char *unit = problem->unit;
    printf("Prints the answers of %s, %s, on %ss %" PRIu64 " and %" PRIu64 ".\n\n", problem->title,
           problem->subject, unit, problem->parts[0], problem->parts[1]);
    if (problem->is_one_line)
        printf("  --start LIST        the %s, such as 0,3,6, in place of FILE\n", problem->items);
    printf("  --%ss %-*s print only the answer on %s N (3e7 and 30_000_000 work)\n", unit,
           15 - (int)strlen(unit), "N", unit);
    for (const lb_printer *each = problem->printers; each && each->option; each++)
        printf("  %-19s %s (default %" PRIu64 ")\n", each->option, each->help, each->last);
}

void print_help(const arguments *given) {
    const command *topic = given->command;
    if (!topic) {
        print_overview();
        return;
    }
    printf("Usage: layoutbench %s %s%s[OPTION]...\n", topic->name, topic->operands,
           *topic->operands ? " " : "");
    if (topic->kind == SOLVE) print_problem_help(given->problem);
    fputs(topic->options, stdout);
    for (const lb_problem *const *each = lb_problems; topic->kind == GEN && *each; each++) {
        for (const lb_shape *shape = (*each)->shapes; shape->name; shape++)
            printf("      %s %-9s %s\n", (*each)->name, shape->name, shape->summary);
    }
    puts("  --plugin FILE.so    add a back end\n  --help, --version");
}
