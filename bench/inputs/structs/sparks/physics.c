#include "particle.h"

void move(struct particle *sparks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sparks[i].vy -= 0.01f;
        sparks[i].x += sparks[i].vx;
        sparks[i].y += sparks[i].vy;
    }
}

void cool(struct particle *sparks, size_t count) {
    for (size_t i = 0; i < count; i++) sparks[i].heat *= 0.99f;
}
