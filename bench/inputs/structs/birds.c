/* A moving pointer, a helper and nested structs, of which the loop uses only some fields. */
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    float x, y, z;
} vector;

typedef struct {
    bool is_tagged;
    double age;
    char species;
    vector position, velocity;
} bird;

static void glide(bird *b) {
    b->position.x += b->velocity.x;
    b->position.y += b->velocity.y;
}

void fill(bird *flock, size_t count) {
    for (size_t i = 0; i < count; i++) flock[i].velocity = (vector){1, (float)(i % 3), 0};
}

void step(bird *flock, size_t count) {
    for (bird *b = flock; b < flock + count; b++) glide(b);
}
