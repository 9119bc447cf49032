/* A command whose time is planted: planted [cpu=MS] [sleep=MS] [jitter=MS] [spike=N]
 *
 * It computes for `cpu`, and four times as long in every Nth run if there is a `spike`. Then it
 * sleeps for `sleep` and a random part of `jitter`. It counts its runs in ./planted.count.
 */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long setting(char **words, const char *name) {
    while (*words && strncmp(*words, name, strlen(name)) != 0) words++;
    return *words ? strtol(*words + strlen(name), NULL, 10) : 0;
}

static long count_this_run(void) {
    FILE *file = fopen("planted.count", "a");
    if (!file) exit(1);
    fputc('.', file);
    long runs = ftell(file);
    fclose(file);
    return runs;
}

int main(int count, char **words) {
    (void)count;
    long milliseconds = setting(words, "cpu="), spike = setting(words, "spike=");
    if (spike && count_this_run() % spike == 0) milliseconds *= 4;
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) continue;

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long jitter = now.tv_nsec / 7 % (setting(words, "jitter=") + 1);
    return usleep((useconds_t)(1000 * (setting(words, "sleep=") + jitter)));
}
