#include "particle.h"

void move(struct particle_arrays sparks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sparks.vy[i].vy -= 0.01f;
        sparks.x[i].x += sparks.vx[i].vx;
        sparks.y[i].y += sparks.vy[i].vy;
    }
}

void cool(struct particle_arrays sparks, size_t count) {
    for (size_t i = 0; i < count; i++) sparks.heat[i].heat *= 0.99f;
}
