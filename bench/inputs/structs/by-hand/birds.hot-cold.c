/* Only the hot half. */
#include <stddef.h>

struct hot {
    float x, y, vx, vy;
};

void fill(struct hot *flock, size_t count) {
    for (size_t i = 0; i < count; i++) flock[i] = (struct hot){0, 0, 1, (float)(i % 3)};
}

void step(struct hot *flock, size_t count) {
    for (struct hot *b = flock; b < flock + count; b++) b->x += b->vx, b->y += b->vy;
}
