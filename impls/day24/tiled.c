/* A hash table of blocks, each 64 by 64 tiles with a bit for each.
 *
 * Inside a block this is `bitrows`, and between blocks a hash map, so time and memory follow the
 * live area however far apart its parts lie. The table is consulted only every few days, to add the
 * blocks that the floor is about to enter and to drop those that it has left.
 *
 * The compiler vectorises the loops over a block's rows. They use AVX2 if the CPU has it.
 */
#include <string.h>

#include "day24/bitslice/rows.h"
#include "support/hex.h"

enum { SIDE = 64, SIDE_BITS = 6, PASS = 8, FIRST_BITS = 3 };

/* Block 0 is always white, and stands in for every block that does not exist. */
enum { NONE = 0 };

typedef struct block {
    bits rows[2][SIDE];                /* on even and odd days; bit q of row r */
    lb_tile at;                        /* in blocks, which neighbour each other just as tiles do */
    uint32_t neighbour[LB_DIRECTIONS]; /* indices */
    int32_t top, bottom;               /* outside these rows, both days are white */
    bool wanted;
} block;

typedef struct tiled_floor {
    lb_allocator *memory;
    uint64_t day;
    block *blocks;
    uint32_t *slots; /* indices of blocks; follows them in the same allocation */
    uint32_t count;  /* of blocks, with block 0 */
    unsigned bits;   /* there are 2^bits slots, and room for half as many blocks */
    bool relink;     /* blocks came or went since the neighbours were looked up */
} tiled_floor;

static size_t capacity(unsigned table_bits) {
    return (size_t)1 << (table_bits - 1);
}

static size_t bytes_for(unsigned table_bits) {
    return capacity(table_bits) * (sizeof(block) + 2 * sizeof(uint32_t));
}

static uint32_t *slot_for(const tiled_floor *self, lb_tile at) {
    size_t index = lb_hash(lb_tile_key(at), self->bits), mask = ((size_t)1 << self->bits) - 1;
    while (self->slots[index] != NONE &&
           lb_tile_key(self->blocks[self->slots[index]].at) != lb_tile_key(at))
        index = (index + 1) & mask;
    return &self->slots[index];
}

static void rebuild_table(tiled_floor *self) {
    memset(self->slots, 0, sizeof(uint32_t) << self->bits);
    for (uint32_t i = 1; i < self->count; i++) *slot_for(self, self->blocks[i].at) = i;
}

static bool resize(tiled_floor *self, unsigned table_bits) {
    block *blocks = self->memory->allocate(self->memory, bytes_for(table_bits));
    if (!blocks) return false;
    if (self->blocks) {
        memcpy(blocks, self->blocks, self->count * sizeof(block));
        self->memory->release(self->memory, self->blocks, bytes_for(self->bits));
    }
    self->blocks = blocks;
    self->slots = (uint32_t *)(blocks + capacity(table_bits));
    self->bits = table_bits;
    rebuild_table(self);
    return true;
}

/* Finds or adds a block. This may move all of them. */
static block *block_at(tiled_floor *self, lb_tile at) {
    uint32_t index = *slot_for(self, at);
    if (index != NONE) return &self->blocks[index];
    if (self->count == capacity(self->bits) && !resize(self, self->bits + 1)) return NULL;
    *slot_for(self, at) = self->count;
    self->blocks[self->count] = (block){.at = at};
    self->relink = true;
    return &self->blocks[self->count++];
}

/* Notes that black may reach rows `top` up to `bottom` of a block, if it has any such rows. */
static bool want(tiled_floor *self, lb_tile at, int32_t top, int32_t bottom) {
    top = LB_MAX(top, 0);
    bottom = LB_MIN(bottom, SIDE);
    if (top >= bottom) return true;
    block *target = block_at(self, at);
    if (!target) return false;
    target->top = target->wanted ? LB_MIN(target->top, top) : top;
    target->bottom = target->wanted ? LB_MAX(target->bottom, bottom) : bottom;
    target->wanted = true;
    return true;
}

/* Asks for every block that this one's black tiles can reach within a pass. */
static bool want_surroundings(tiled_floor *self, uint32_t index) {
    const block *source = &self->blocks[index];
    bits columns = 0, rows = 0;
    for (int r = 0; r < SIDE; r++) {
        bits row = source->rows[0][r] | source->rows[1][r];
        columns |= row;
        rows |= (bits)(row != 0) << r;
    }
    if (!rows) return true;

    lb_tile at = source->at;
    int32_t top = __builtin_ctzll(rows) - PASS, bottom = SIDE - __builtin_clzll(rows) + PASS;
    int west = __builtin_ctzll(columns) < PASS, east = __builtin_clzll(columns) < PASS;
    for (int r = -1; r <= 1; r++) {
        for (int q = -west; q <= east; q++) {
            if (!want(self, (lb_tile){at.q + q, at.r + r}, top - r * SIDE, bottom - r * SIDE))
                return false;
        }
    }
    return true;
}

static void drop_unwanted(tiled_floor *self) {
    uint32_t count_before = self->count;
    for (uint32_t i = self->count - 1; i > NONE; i--) {
        if (!self->blocks[i].wanted && i != --self->count)
            self->blocks[i] = self->blocks[self->count];
    }
    if (self->count == count_before) return;
    rebuild_table(self);
    self->relink = true;
}

static bool plan_pass(tiled_floor *self) {
    for (uint32_t i = 1; i < self->count; i++) self->blocks[i].wanted = false;
    for (uint32_t i = 1, existing = self->count; i < existing; i++) {
        if (!want_surroundings(self, i)) return false;
    }
    drop_unwanted(self);

    for (uint32_t i = 1; self->relink && i < self->count; i++) {
        block *current = &self->blocks[i];
        for (int direction = 0; direction < LB_DIRECTIONS; direction++)
            current->neighbour[direction] = *slot_for(self, lb_neighbour(current->at, direction));
    }
    self->relink = false;
    return true;
}

LB_INLINE void step_block(const block *blocks, block *current, unsigned today) {
    const bits *beside[LB_DIRECTIONS];
    for (int i = 0; i < LB_DIRECTIONS; i++) beside[i] = blocks[current->neighbour[i]].rows[today];
    const bits *own = current->rows[today];

    /* The rows, and each tile's western and eastern neighbour, with one row more at either end. */
    bits here[SIDE + 2], west[SIDE + 2], east[SIDE + 2];
    here[0] = beside[LB_NW][SIDE - 1];
    east[0] = from_east(here[0], beside[LB_NE][SIDE - 1]);
    here[SIDE + 1] = beside[LB_SE][0];
    west[SIDE + 1] = from_west(here[SIDE + 1], beside[LB_SW][0]);
    for (int r = LB_MAX(current->top - 1, 0); r < LB_MIN(current->bottom + 1, SIDE); r++) {
        here[r + 1] = own[r];
        west[r + 1] = from_west(own[r], beside[LB_W][r]);
        east[r + 1] = from_east(own[r], beside[LB_E][r]);
    }

    bits *next = current->rows[!today];
    for (int r = current->top, bottom = current->bottom; r < bottom; r++)
        next[r] = next_colour(side_of(here[r], west[r + 2], west[r + 1]),
                              side_of(east[r], here[r + 2], here[r + 1]), east[r + 1]);
}

LB_INLINE void step_blocks(const tiled_floor *self) {
    for (uint32_t i = 1; i < self->count; i++)
        step_block(self->blocks, &self->blocks[i], self->day % 2);
}

LB_TARGET_AVX2 static void step_blocks_avx2(const tiled_floor *self) {
    step_blocks(self);
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    tiled_floor *self = state;
    bool has_avx2 = lb_cpu_features() & LB_AVX2;
    for (; steps > 0; steps--, self->day++) {
        if (self->day % PASS == 0 && !plan_pass(self)) return LB_NO_MEMORY;
        if (has_avx2) {
            step_blocks_avx2(self);
        } else {
            step_blocks(self);
        }
    }
    return LB_OK;
}

static void destroy(void *state) {
    tiled_floor *self = state;
    if (self->blocks) self->memory->release(self->memory, self->blocks, bytes_for(self->bits));
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input, (void)options;
    return sizeof(tiled_floor) + bytes_for(FIRST_BITS);
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    (void)options;
    tiled_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    *self = (tiled_floor){.memory = memory, .count = 1};

    bool allocated = resize(self, FIRST_BITS);
    for (size_t i = 0; allocated && i < input->count; i++) {
        lb_tile tile = input->flips[i];
        block *target = block_at(self, (lb_tile){tile.q >> SIDE_BITS, tile.r >> SIDE_BITS});
        allocated = target != NULL;
        if (target) target->rows[0][tile.r & (SIDE - 1)] ^= (bits)1 << (tile.q & (SIDE - 1));
    }
    if (!allocated) {
        destroy(self);
        return LB_NO_MEMORY;
    }
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const tiled_floor *self = state;
    uint64_t count = 0;
    for (uint32_t i = 1; i < self->count; i++) {
        const bits *rows = self->blocks[i].rows[self->day % 2];
        for (int r = 0; r < SIDE; r++) count += (uint64_t)__builtin_popcountll(rows[r]);
    }
    return (lb_answer){self->day, count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const tiled_floor *self = state;
    for (uint32_t i = 1; i < self->count; i++) {
        const block *current = &self->blocks[i];
        for (int r = 0; r < SIDE; r++) {
            for (bits left = current->rows[self->day % 2][r]; left; left &= left - 1)
                *tiles++ = (lb_tile){current->at.q * SIDE + __builtin_ctzll(left),
                                     current->at.r * SIDE + r};
        }
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "tiled",
    .summary = "a hash table of the live 64 by 64 bit blocks, with AVX2 if present",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .builds_on = "bitrows",
    .change = "cuts the grid into blocks, and keeps only the live ones in a hash table",
    .preference = 1,
    .colour = 0xb9ac70,
};
