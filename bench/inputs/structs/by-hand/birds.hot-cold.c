/* birds.c converted by hand to hot-cold. advice.h holds the declarations that --struct prints. */
#include <stdbool.h>
#include <stddef.h>

#include "advice.h"

/* `fill` and `step` must take some struct. */
struct unused {
    char a, b;
};

static struct bird_arrays items;

void fill(struct unused *unused, size_t count) {
    (void)unused;
    if (!items.block) items = bird_arrays_new(count);
    for (size_t i = 0; i < count; i++) {
        items.hot[i].position_x = 0;
        items.hot[i].position_y = 0;
        items.hot[i].velocity_x = 1;
        items.hot[i].velocity_y = (float)(i % 3);
    }
}

static void glide(size_t b) {
    items.hot[b].position_x += items.hot[b].velocity_x;
    items.hot[b].position_y += items.hot[b].velocity_y;
}

void step(struct unused *unused, size_t count) {
    (void)unused;
    for (size_t b = 0; b < count; b++) glide(b);
}
