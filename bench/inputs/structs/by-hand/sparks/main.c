/* The sparks converted by hand to soa. */
#include "particle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void launch(struct particle_arrays sparks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sparks.id[i].id = i;
        sparks.x[i].x = 0;
        sparks.y[i].y = 0;
        sparks.vx[i].vx = (float)(i % 201) / 100 - 1;
        sparks.vy[i].vy = (float)(i % 307) / 100;
        sparks.heat[i].heat = (float)(500 + i % 1000);
        sparks.colour[i].colour = 0xffa000;
        sparks.born[i].born = 0;
        strcpy(sparks.emitter[i].emitter, "anvil");
    }
}

/* These results show that every layout did the same work. */
static void report(struct particle_arrays sparks, size_t count) {
    double x = 0;
    double y = 0;
    double heat = 0;
    for (size_t i = 0; i < count; i++) {
        x += sparks.x[i].x;
        y += sparks.y[i].y;
        heat += sparks.heat[i].heat;
    }
    printf("The sparks sum to x = %.1f, y = %.1f and heat = %.1f.\n", x, y, heat);
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 500000;
    long frames = argc > 2 ? strtol(argv[2], NULL, 10) : 100;
    struct particle_arrays sparks = particle_arrays_new(count);
    if (!sparks.block) return EXIT_FAILURE;

    launch(sparks, count);
    for (long frame = 0; frame < frames; frame++) {
        move(sparks, count);
        cool(sparks, count);
    }
    report(sparks, count);
    free(sparks.block);
    return EXIT_SUCCESS;
}
