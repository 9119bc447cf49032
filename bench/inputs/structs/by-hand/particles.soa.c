/* Only the arrays that the loop uses. The record is a stand-in. */
#include <stdlib.h>

struct nothing {
    char unused;
};

static float *heats, *coolings;

void fill(struct nothing *items, size_t count) {
    (void)items;
    heats = aligned_alloc(64, count * sizeof *heats);
    coolings = aligned_alloc(64, count * sizeof *coolings);
    for (size_t i = 0; i < count; i++) heats[i] = 5000, coolings[i] = (float)(1 + i % 4);
}

static void cool(float *restrict heat, const float *restrict cooling, size_t count) {
    for (size_t i = 0; i < count; i++) heat[i] -= cooling[i];
}

void step(struct nothing *items, size_t count) {
    (void)items;
    cool(heats, coolings, count);
}
