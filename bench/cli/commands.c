/* The list of commands, and their help. */
#include <inttypes.h>
#include <string.h>

#include "cli.h"

/* This leaves room in the list for the commands that are not problems. */
enum { MAX_PROBLEM_COMMANDS = MAX_NAMES / 2 };

/* The widths of the help's left column, for a command and for an option. */
enum { COMMAND_WIDTH = 25, OPTION_WIDTH = 19 };

const command *all_commands(void) {
    static command all[MAX_NAMES];
    size_t count = 0;
    all[count++] = LIST_COMMAND;
    for (const lb_problem *const *each = lb_problems; *each && count < MAX_PROBLEM_COMMANDS;
         each++) {
        command solve = SOLVE_COMMAND;
        solve.name = (*each)->name;
        solve.puzzle = (*each)->id;
        all[count++] = solve;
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
        int room = COMMAND_WIDTH - (int)(strlen(each->name) + strlen(" "));
        printf("  %s %-*s %s", each->name, room, each->operands, each->summary);
        if (each->kind == SOLVE) {
            const lb_problem *problem = lb_problem_of(each->puzzle);
            printf(" %s, %s", problem->title, problem->subject);
        }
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
    int room = OPTION_WIDTH - (int)(strlen("--") + strlen(unit) + strlen("s "));
    printf("  --%ss %-*s print only the answer on %s N (3e7 and 30_000_000 work)\n", unit, room,
           "N", unit);
    for (const lb_printer *each = problem->printers; each && each->option; each++)
        printf("  %-*s %s (default %" PRIu64 ")\n", OPTION_WIDTH, each->option, each->help,
               each->last);
}

static void print_shapes(void) {
    for (const lb_problem *const *each = lb_problems; *each; each++) {
        const lb_problem *problem = *each;
        for (const lb_shape *shape = problem->shapes; shape->name; shape++)
            printf("      %s %-9s %s\n", problem->name, shape->name, shape->summary);
    }
}

void print_help(const arguments *given) {
    const command *topic = given->command;
    if (!topic) {
        print_overview();
        return;
    }
    printf("Usage: layoutbench %s ", topic->name);
    if (topic->operands[0] != '\0') printf("%s ", topic->operands);
    puts("[OPTION]...");
    if (topic->kind == SOLVE) print_problem_help(given->problem);
    fputs(topic->options, stdout);
    if (topic->kind == GEN) print_shapes();
    puts("  --plugin FILE.so    add a back end\n  --help, --version");
}
