#include "day24/problem/listing.h"

#include <stdlib.h>

#include "day24/support/hex.h"

/* qsort may take a copy of its array from malloc, past any budget. So the array is partitioned in
 * place, as in quicksort, until the pieces are small. */
static void sort(lb_tile *tiles, size_t count, uint64_t *random) {
    enum { SMALL_PIECE = 4096 };
    while (count > SMALL_PIECE) {
        lb_tile pivot = tiles[lb_random(random) % count];
        size_t low = 0;
        size_t high = count;
        while (low < high) {
            while (lb_reading_order(&tiles[low], &pivot) < 0) low++;
            while (lb_reading_order(&tiles[high - 1], &pivot) > 0) high--;
            if (low >= high) break;
            high--;
            lb_tile moved = tiles[low];
            tiles[low] = tiles[high];
            tiles[high] = moved;
            low++;
        }
        sort(tiles, high, random);
        tiles += low;
        count -= low;
    }
    qsort(tiles, count, sizeof *tiles, lb_reading_order);
}

lb_listing lb_list_in_order(const lb_backend *backend, const void *state, lb_allocator *memory) {
    size_t count = backend->result(state).value;
    size_t bytes = (count + 1) * sizeof(lb_tile);
    lb_tile *tiles = memory->allocate(memory, bytes);
    if (tiles) {
        backend->list_tiles(state, tiles);
        uint64_t random = 0;
        sort(tiles, count, &random);
    }
    return (lb_listing){.tiles = tiles, .count = count, .bytes = bytes};
}
