/* Structs win here. The loop jumps from record to record, and uses all of each. */
#include <stddef.h>
#include <stdint.h>

struct order {
    int64_t price, quantity, discount, tax;
    int64_t postage, packing, refunded, paid;
};

void fill(struct order *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t varied = (int64_t)(i % 100);
        items[i] = (struct order){200 + varied, 1 + varied % 3, 10, 40, 5, 2, 0, varied};
    }
}

/* Adds up what is owed on orders picked at random, as if customers were asking. */
int64_t step(struct order *items, size_t count) {
    int64_t owed = 0;
    for (size_t asked = 0; asked < count; asked++) {
        uint64_t scrambled = (asked * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
        const struct order *o = &items[scrambled * count >> 32];
        owed += o->price * o->quantity - o->discount + o->tax;
        owed += o->postage + o->packing - o->refunded - o->paid;
    }
    return owed;
}
