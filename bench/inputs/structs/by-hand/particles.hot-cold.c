/* particles.c converted by hand to hot-cold. advice.h holds the declarations that --struct prints.
 */
#include <stddef.h>
#include <stdint.h>

#include "advice.h"

/* `fill` and `step` must take some struct. */
struct unused {
    char a, b;
};

static struct particle_arrays items;

void fill(struct unused *unused, size_t count) {
    (void)unused;
    if (!items.block) items = particle_arrays_new(count);
    for (size_t i = 0; i < count; i++) {
        items.hot[i].heat = 5000;
        items.hot[i].cooling = (float)(1 + i % 4);
    }
}

void step(struct unused *unused, size_t count) {
    (void)unused;
    for (size_t i = 0; i < count; i++) items.hot[i].heat -= items.hot[i].cooling;
}
