#include <stdbool.h>
#include <stddef.h>

typedef struct {
    float x, y, z;
} vector;

typedef struct {
    double age;
    vector position, velocity;
    bool is_tagged;
    char species;
} bird;

void fill(bird *flock, size_t count) {
    for (size_t i = 0; i < count; i++) flock[i].velocity = (vector){1, (float)(i % 3), 0};
}

void step(bird *flock, size_t count) {
    for (bird *b = flock; b < flock + count; b++) {
        b->position.x += b->velocity.x;
        b->position.y += b->velocity.y;
    }
}
