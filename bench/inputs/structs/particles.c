/* Arrays win here. The loop visits every record in order, and uses 8 of its 64 bytes. */
#include <stddef.h>
#include <stdint.h>

struct particle {
    float x, y, z;
    float vx, vy, vz;
    float heat, cooling;
    uint32_t colour;
    double born;
    char emitter[16];
};

void fill(struct particle *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        items[i].heat = 5000;
        items[i].cooling = (float)(1 + i % 4);
    }
}

void step(struct particle *items, size_t count) {
    for (size_t i = 0; i < count; i++) items[i].heat -= items[i].cooling;
}
