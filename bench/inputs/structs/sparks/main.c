/* A shower of sparks, as a whole program to try --struct on: `sparks COUNT FRAMES`. */
#include "particle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void launch(struct particle *sparks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sparks[i].id = i;
        sparks[i].x = 0;
        sparks[i].y = 0;
        sparks[i].vx = (float)(i % 201) / 100 - 1;
        sparks[i].vy = (float)(i % 307) / 100;
        sparks[i].heat = (float)(500 + i % 1000);
        sparks[i].colour = 0xffa000;
        sparks[i].born = 0;
        strcpy(sparks[i].emitter, "anvil");
    }
}

/* These results show that every layout did the same work. */
static void report(const struct particle *sparks, size_t count) {
    double x = 0;
    double y = 0;
    double heat = 0;
    for (size_t i = 0; i < count; i++) {
        x += sparks[i].x;
        y += sparks[i].y;
        heat += sparks[i].heat;
    }
    printf("The sparks sum to x = %.1f, y = %.1f and heat = %.1f.\n", x, y, heat);
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 500000;
    long frames = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
    struct particle *sparks = malloc(count * sizeof *sparks);
    if (!sparks) return EXIT_FAILURE;

    launch(sparks, count);
    for (long frame = 0; frame < frames; frame++) {
        move(sparks, count);
        cool(sparks, count);
    }
    report(sparks, count);
    free(sparks);
    return EXIT_SUCCESS;
}
