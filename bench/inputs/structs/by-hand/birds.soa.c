/* Only the arrays that the loop uses. The record is a stand-in. */
#include <stdlib.h>

struct nothing {
    char unused;
};

static struct flock { float *x, *y, *vx, *vy; } birds;

static float *floats(size_t count) {
    return aligned_alloc(64, count * sizeof(float));
}

void fill(struct nothing *items, size_t count) {
    (void)items;
    birds = (struct flock){floats(count), floats(count), floats(count), floats(count)};
    for (size_t i = 0; i < count; i++) {
        birds.x[i] = birds.y[i] = 0;
        birds.vx[i] = 1, birds.vy[i] = (float)(i % 3);
    }
}

static void glide(float *restrict x, float *restrict y, const float *restrict vx,
                  const float *restrict vy, size_t count) {
    for (size_t i = 0; i < count; i++) x[i] += vx[i], y[i] += vy[i];
}

void step(struct nothing *items, size_t count) {
    (void)items;
    glide(birds.x, birds.y, birds.vx, birds.vy, count);
}
