/* A growing hash table from number to turn, with open addressing and linear probing. */
#pragma once

#include "day15/rules/game.h"

/* The load factor at which it grows. */
#ifndef TURN_MAP_QUARTERS_FULL
#define TURN_MAP_QUARTERS_FULL 2
#endif

typedef struct turn_slot {
    uint32_t number;
    uint32_t turn; /* 0 marks an empty slot */
} turn_slot;

/* All zero is an empty map. */
typedef struct turn_map {
    turn_slot *slots;
    unsigned bits; /* there are 2^bits slots */
    size_t room;   /* for new numbers, before it must grow */
} turn_map;

/* The slot that holds a number, or else the empty one where it belongs. */
LB_INLINE turn_slot *turn_map_slot(const turn_map *map, uint32_t number) {
    size_t index = lb_hash(number, map->bits);
    size_t mask = ((size_t)1 << map->bits) - 1;
    while (map->slots[index].turn && map->slots[index].number != number) index = (index + 1) & mask;
    return &map->slots[index];
}

static inline void turn_map_release(turn_map *map, lb_allocator *memory) {
    memory->release(memory, map->slots, sizeof(turn_slot) << map->bits);
}

static inline bool turn_map_grow(turn_map *map, lb_allocator *memory) {
    enum { FIRST_BITS = 10 };
    size_t old_size = map->slots ? (size_t)1 << map->bits : 0;
    turn_map larger = {.bits = map->slots ? map->bits + 1 : FIRST_BITS};
    larger.slots = memory->allocate(memory, sizeof(turn_slot) << larger.bits);
    if (!larger.slots) return false;

    size_t new_size = (size_t)1 << larger.bits;
    larger.room = (new_size - old_size) / 4 * TURN_MAP_QUARTERS_FULL;
    for (size_t i = 0; i < old_size; i++) {
        if (map->slots[i].turn) *turn_map_slot(&larger, map->slots[i].number) = map->slots[i];
    }
    turn_map_release(map, memory);
    *map = larger;
    return true;
}

LB_INLINE int64_t turn_map_exchange(turn_map *map, lb_allocator *memory, uint32_t number,
                                    uint32_t turn) {
    if (map->room == 0 && !turn_map_grow(map, memory)) return TABLE_FULL;
    turn_slot *slot = turn_map_slot(map, number);
    uint32_t before = slot->turn;
    if (!before) map->room--;
    *slot = (turn_slot){.number = number, .turn = turn};
    return before;
}
