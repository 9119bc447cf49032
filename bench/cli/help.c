#include "cli.h"

static const char OVERVIEW[] =
    "Usage: layoutbench COMMAND [OPTION]...\n"
    "Solves Advent of Code 2020 Day 15 and Day 24 with interchangeable data layouts.\n"
    "\n"
    "  list                      show the back ends\n"
    "  day15 FILE                play the memory game; or --start 0,3,6\n"
    "  day24 FILE                flip the hexagonal floor\n"
    "  gen day15|day24           write a realistic input\n"
    "  check                     hold the back ends against the oracle\n"
    "  simulate FILE -o PAGE     write a page that shows the floor day by day\n"
    "\n"
    "`layoutbench COMMAND --help` lists a command's options. FILE may be - for standard input.\n"
    "Exit codes: 0 success, 1 failure or disagreement, 2 bad usage or input, 3 job too big.\n";

static const char *const USAGE[NO_COMMAND] = {
    [LIST] = "Usage: layoutbench list [--json]\n"
             "Shows the back ends, and why any can't run here.\n\n"
             "  --json              as an array of objects\n",
    [DAY15] = "Usage: layoutbench day15 FILE|--start LIST [OPTION]...\n"
              "Prints the numbers spoken on turns 2020 and 30,000,000.\n\n"
              "  --start LIST        the starting numbers, such as 0,3,6\n"
              "  --turns N           print only the number of turn N (3e7 and 30_000_000 work)\n"
              "  --sequence          print every number up to that turn (default 2020)\n",
    [DAY24] =
        "Usage: layoutbench day24 FILE [OPTION]...\n"
        "Prints the count of black tiles on days 0 and 100.\n\n"
        "  --days N            print only the count of day N\n"
        "  --history           print `day count` up to that day (default 100)\n"
        "  --draw              draw the floor of that day (default 0)\n"
        "  --rle               write that floor as a Golly pattern\n"
        "  --threads N         use at most N threads (default: every core, on a large floor)\n",
    [GEN] = "Usage: layoutbench gen day15|day24 [OPTION]...\n"
            "Writes a realistic input. A seed gives the same one everywhere and always.\n\n"
            "  --seed N            default 1\n"
            "  --shape SHAPE       for day24: lobby (default), field, clusters or lone\n",
    [CHECK] = "Usage: layoutbench check [OPTION]...\n"
              "Holds back ends against the oracle, and prints a small input for any that fails.\n\n"
              "  --backend NAME      only this one; may be repeated\n"
              "  --seed N            for the random cases (default 1)\n"
              "  --list-cases        print the edge cases as JSON, and check nothing\n",
    [SIMULATE] = "Usage: layoutbench simulate FILE -o PAGE.html [OPTION]...\n"
                 "Writes one offline page that shows a Day 24 floor.\n\n"
                 "  -o, --output PAGE   the page to write\n"
                 "  --days N            default 100\n"
                 "  --backend NAME      the one that works out the frames (default auto)\n"
                 "  --max-memory SIZE   cap on memory held, such as 512M\n",
};

static const char PUZZLE_OPTIONS[] =
    "  --json              print the answers, seconds and peak bytes as one object\n"
    "  --backend NAME      one from `layoutbench list`, auto (default), or all to compare them\n"
    "  --max-memory SIZE   cap on memory held, such as 512M (default: what is available)\n"
    "  --pages POLICY      auto, small or huge pages for large blocks\n"
    "  --repeat N          do the whole solve N times, and print once\n";

static const char COMMON_OPTIONS[] = "  --plugin FILE.so    add a back end\n"
                                     "  --help, --version\n";

void print_help(command topic) {
    if (topic == NO_COMMAND) {
        fputs(OVERVIEW, stdout);
        return;
    }
    fputs(USAGE[topic], stdout);
    if (topic == DAY15 || topic == DAY24) fputs(PUZZLE_OPTIONS, stdout);
    fputs(COMMON_OPTIONS, stdout);
}
