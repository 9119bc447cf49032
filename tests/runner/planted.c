/* A command whose time is planted: planted [cpu=MS] [sleep=MS] [jitter=MS] [spike=N] [chance=N]
 *
 * It computes for `cpu`. That takes four times as long in every Nth run if there is a `spike`, and
 * in one run of N at random if there is a `chance`. Then it sleeps for `sleep` and a random part of
 * `jitter`. For `spike`, it counts its runs in ./planted.count.
 */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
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

static long random_below(long limit) {
    unsigned int bits = 0;
    if (getentropy(&bits, sizeof bits) != 0) exit(1);
    return (long)bits % limit;
}

int main(int count, char **words) {
    (void)count;
    long milliseconds = setting(words, "cpu=");
    long spike = setting(words, "spike=");
    long chance = setting(words, "chance=");
    if (spike && count_this_run() % spike == 0) milliseconds *= 4;
    if (chance && random_below(chance) == 0) milliseconds *= 4;
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) continue;

    long jitter = random_below(setting(words, "jitter=") + 1);
    return usleep((useconds_t)(1000 * (setting(words, "sleep=") + jitter)));
}
