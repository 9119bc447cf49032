/* Only the hot half. */
#include <stddef.h>

struct hot {
    float heat, cooling;
};

void fill(struct hot *items, size_t count) {
    for (size_t i = 0; i < count; i++) items[i] = (struct hot){5000, (float)(1 + i % 4)};
}

void step(struct hot *items, size_t count) {
    for (size_t i = 0; i < count; i++) items[i].heat -= items[i].cooling;
}
