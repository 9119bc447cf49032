#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli.h"

const char PROGRAM_NAME[] = "layoutbench";

static exit_code run(const arguments *given) {
    if (given->help) {
        print_help(given);
        return EXIT_OK;
    }
    if (given->version) {
        puts("layoutbench " LB_VERSION);
        return EXIT_OK;
    }
    if (check_environment() != EXIT_OK) return EXIT_USAGE;
    if (given->command) return given->command->run(given);
    return FAIL(EXIT_USAGE, "no command given; `layoutbench --help` lists them");
}

int main(int count, char **words) {
    /* A write past `ulimit -f` should fail like any other, and not kill the program. */
    signal(SIGXFSZ, SIG_IGN);

    /* Skip the program's own name, which a caller is free to leave out. */
    if (count > 0) words++;
    arguments given;
    exit_code code = read_arguments(words, &given);
    if (code == EXIT_OK) code = run(&given);
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(EXIT_FAILED, "cannot write the output: %s", strerror(errno));
    return (int)code;
}
