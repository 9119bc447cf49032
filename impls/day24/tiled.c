/* A hash table of blocks, with a bit for each tile of a block.
 *
 * Inside a block this is `bitrows`, and between blocks a hash map, so time and memory follow the
 * live area however far apart its parts lie.
 *
 * Fetching the neighbouring blocks' edges every day would cost more than the rule does. So a block
 * is copied into a window together with a halo (or ghost zone) of the 8 tiles round it, and played
 * there alone for 8 days. Each day the window goes wrong one tile further in from its edge, and
 * after 8 days just the block is still right.
 *
 *        8       48       8
 *     +-----------------------+
 *     |         halo          |      a row of the window is one 64-bit word
 *     |    +-------------+    |
 *     |    |    block    |    |
 *
 * Eight windows are played together, interleaved so that a vector holds the same row of each. A
 * vector of one window's rows would need the rows north and south from addresses that are not
 * aligned, and the CPU can't forward those from the stores that it has just made.
 *
 * The compiler vectorises the loops, with AVX2 or AVX-512 if the CPU has it.
 */
#include <stdalign.h>
#include <string.h>

#include "day24/support/hex.h"

typedef uint64_t bits;
#include "day24/bitslice/rule.h"

enum { WINDOW = 64, HALO = 8, SIDE = WINDOW - 2 * HALO, LANES = 8, FIRST_BITS = 3 };

static const bits own_columns = ((UINT64_C(1) << SIDE) - 1) << HALO;

/* Block 0 is always white, and stands in for every block that does not exist. */
enum { NONE = 0 };

typedef struct block {
    alignas(64) bits rows[2][SIDE]; /* before and after a pass; column q is bit HALO + q */
    lb_tile at;                     /* in blocks */
    uint32_t around[3][3]; /* indices, from north-west to south-east, with its own in the middle */
    bits columns;          /* that hold a black tile */
    bool near_north, near_south; /* a black tile lies in the halo of the block there */
    bool wanted;                 /* black can reach it in the coming pass */
} block;

typedef struct tiled_floor {
    lb_allocator *memory;
    uint64_t day;
    unsigned today; /* which of a block's `rows` */
    block *blocks;
    uint32_t *slots; /* indices of blocks; follows them in the same allocation */
    uint32_t count;  /* of blocks, with block 0 */
    unsigned bits;   /* there are 2^bits slots, and room for half as many blocks */
    uint32_t linked; /* the blocks before this one know their neighbours */
} tiled_floor;

static size_t capacity(unsigned table_bits) {
    return (size_t)1 << (table_bits - 1);
}

static size_t bytes_for(unsigned table_bits) {
    return capacity(table_bits) * (sizeof(block) + 2 * sizeof(uint32_t));
}

static uint32_t *slot_for(const tiled_floor *self, lb_tile at) {
    size_t index = lb_hash(lb_tile_key(at), self->bits);
    size_t mask = ((size_t)1 << self->bits) - 1;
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
    bool is_full = self->count == capacity(self->bits);
    if (is_full && !resize(self, self->bits + 1)) return NULL;
    *slot_for(self, at) = self->count;
    self->blocks[self->count] = (block){.at = at};
    return &self->blocks[self->count++];
}

/* Asks for every block that this one's black tiles can reach within a pass. */
static bool want_surroundings(tiled_floor *self, uint32_t index) {
    const block *source = &self->blocks[index];
    if (!source->columns) return true;
    lb_tile at = source->at;
    bool near_west = __builtin_ctzll(source->columns) < 2 * HALO;
    bool near_east = __builtin_clzll(source->columns) < 2 * HALO;
    int first_r = source->near_north ? -1 : 0;
    int last_r = source->near_south ? 1 : 0;
    int first_q = near_west ? -1 : 0;
    int last_q = near_east ? 1 : 0;
    for (int r = first_r; r <= last_r; r++) {
        for (int q = first_q; q <= last_q; q++) {
            /* Adding a block may move them all, so `source` can't be used here. */
            uint32_t known = self->blocks[index].around[1 + r][1 + q];
            lb_tile beside = {at.q + q, at.r + r};
            block *target = known != NONE ? &self->blocks[known] : block_at(self, beside);
            if (!target) return false;
            target->wanted = true;
        }
    }
    return true;
}

/* Dropping renumbers the blocks, so it waits until a quarter of them can go. */
static void drop_unwanted(tiled_floor *self) {
    uint32_t unwanted = 0;
    for (uint32_t i = 1; i < self->count; i++) {
        if (!self->blocks[i].wanted) unwanted++;
    }
    if (unwanted <= self->count / 4) return;
    for (uint32_t i = self->count - 1; i > NONE; i--) {
        if (self->blocks[i].wanted) continue;
        /* The last block fills the gap. */
        self->count--;
        if (i != self->count) self->blocks[i] = self->blocks[self->count];
    }
    rebuild_table(self);
    self->linked = 1;
}

static void link_block(tiled_floor *self, uint32_t index) {
    block *current = &self->blocks[index];
    for (int r = -1; r <= 1; r++) {
        for (int q = -1; q <= 1; q++) {
            uint32_t other = *slot_for(self, (lb_tile){current->at.q + q, current->at.r + r});
            current->around[1 + r][1 + q] = other;
            self->blocks[other].around[1 - r][1 - q] = index;
        }
    }
}

static bool plan_pass(tiled_floor *self) {
    uint32_t existing = self->count; /* the loop adds blocks, but those are white */
    for (uint32_t i = 1; i < existing; i++) {
        if (!want_surroundings(self, i)) return false;
    }
    drop_unwanted(self);
    for (; self->linked < self->count; self->linked++) link_block(self, self->linked);
    return true;
}

/* Copies rows of three blocks that lie side by side into a window. */
LB_INLINE void gather(const tiled_floor *self, const uint32_t beside[3], int first, int count,
                      bits *restrict window) {
    const bits *west = self->blocks[beside[0]].rows[self->today] + first;
    const bits *middle = self->blocks[beside[1]].rows[self->today] + first;
    const bits *east = self->blocks[beside[2]].rows[self->today] + first;
    for (int r = 0; r < count; r++) window[r] = west[r] >> SIDE | middle[r] | east[r] << SIDE;
}

LB_INLINE bits merged(const bits *rows, int count) {
    bits any = 0;
    for (int r = 0; r < count; r++) any |= rows[r];
    return any;
}

LB_INLINE void note_extent(block *current, const bits *rows) {
    current->columns = merged(rows, SIDE);
    current->near_north = merged(rows, HALO) != 0;
    current->near_south = merged(rows + SIDE - HALO, HALO) != 0;
}

/* Plays a day of interleaved windows, but for `margin` rows at either end, which would be wrong. */
LB_INLINE void step(const bits *restrict before, bits *restrict after, int margin) {
    for (int i = margin * LANES; i < (WINDOW - margin) * LANES; i++) {
        bits north = before[i - LANES];
        bits here = before[i];
        bits south = before[i + LANES];
        side western = side_of(north, south << 1, here << 1);
        side eastern = side_of(north >> 1, south, here);
        after[i] = next_colour(western, eastern, here >> 1);
    }
}

LB_INLINE void play_windows(bits windows[LANES][WINDOW], int days) {
    alignas(64) bits interleaved[2][WINDOW * LANES];
    for (int r = 0; r < WINDOW; r++) {
        for (int lane = 0; lane < LANES; lane++)
            interleaved[0][r * LANES + lane] = windows[lane][r];
    }
    for (int day = 1; day <= days; day++)
        step(interleaved[(day - 1) % 2], interleaved[day % 2], day);
    const bits *latest = interleaved[days % 2];
    for (int r = HALO; r < HALO + SIDE; r++) {
        for (int lane = 0; lane < LANES; lane++) windows[lane][r] = latest[r * LANES + lane];
    }
}

LB_INLINE void play_blocks(const tiled_floor *self, int days) {
    alignas(64) bits windows[LANES][WINDOW] = {0};
    for (uint32_t first = 1; first < self->count; first += LANES) {
        block *group = &self->blocks[first];
        uint32_t size = LB_MIN(LANES, self->count - first);
        for (uint32_t i = 0; i < size; i++) {
            gather(self, group[i].around[0], SIDE - HALO, HALO, windows[i]);
            gather(self, group[i].around[1], 0, SIDE, windows[i] + HALO);
            gather(self, group[i].around[2], 0, HALO, windows[i] + HALO + SIDE);
        }
        play_windows(windows, days);
        for (uint32_t i = 0; i < size; i++) {
            bits *rows = group[i].rows[!self->today];
            for (int r = 0; r < SIDE; r++) rows[r] = windows[i][HALO + r] & own_columns;
            note_extent(&group[i], rows);
            group[i].wanted = false;
        }
    }
}

LB_TARGET_AVX2 static void play_blocks_avx2(const tiled_floor *self, int days) {
    play_blocks(self, days);
}

LB_TARGET_AVX512 static void play_blocks_avx512(const tiled_floor *self, int days) {
    play_blocks(self, days);
}

static lb_status advance(void *state, uint64_t steps, uint32_t *spoken) {
    (void)spoken;
    tiled_floor *self = state;
    uint32_t features = lb_cpu_features();
    uint64_t stop = self->day + steps;
    while (self->day < stop) {
        if (!plan_pass(self)) return LB_NO_MEMORY;
        int days = (int)LB_MIN(stop - self->day, HALO);
        if (features & LB_AVX512) {
            play_blocks_avx512(self, days);
        } else if (features & LB_AVX2) {
            play_blocks_avx2(self, days);
        } else {
            play_blocks(self, days);
        }
        self->today = !self->today;
        self->day += (uint64_t)days;
    }
    return LB_OK;
}

static void destroy(void *state) {
    tiled_floor *self = state;
    if (self->blocks) self->memory->release(self->memory, self->blocks, bytes_for(self->bits));
    self->memory->release(self->memory, self, sizeof *self);
}

static uint64_t estimate(const lb_input *input, const lb_options *options) {
    (void)input;
    (void)options;
    return sizeof(tiled_floor) + bytes_for(FIRST_BITS);
}

/* Division that rounds down, also below zero. */
static int32_t block_of(int32_t position) {
    return (position < 0 ? position - SIDE + 1 : position) / SIDE;
}

/* Makes the blocks of day 0. It gives false if memory ran out. */
static bool flip_tiles(tiled_floor *self, const lb_input *input) {
    for (size_t i = 0; i < input->count; i++) {
        lb_tile tile = input->flips[i];
        lb_tile at = {block_of(tile.q), block_of(tile.r)};
        block *target = block_at(self, at);
        if (!target) return false;
        int32_t row = tile.r - at.r * SIDE;
        int32_t column = tile.q - at.q * SIDE;
        target->rows[0][row] ^= (bits)1 << (HALO + column);
    }
    return true;
}

static lb_status create(const lb_input *input, const lb_options *options, lb_allocator *memory,
                        void **state) {
    (void)options;
    tiled_floor *self = memory->allocate(memory, sizeof *self);
    if (!self) return LB_NO_MEMORY;
    *self = (tiled_floor){.memory = memory, .count = 1, .linked = 1};

    if (!resize(self, FIRST_BITS) || !flip_tiles(self, input)) {
        destroy(self);
        return LB_NO_MEMORY;
    }
    for (uint32_t i = 1; i < self->count; i++)
        note_extent(&self->blocks[i], self->blocks[i].rows[0]);
    *state = self;
    return LB_OK;
}

static lb_answer result(const void *state) {
    const tiled_floor *self = state;
    uint64_t count = 0;
    for (uint32_t i = 1; i < self->count; i++) {
        const bits *rows = self->blocks[i].rows[self->today];
        for (int r = 0; r < SIDE; r++) count += (uint64_t)__builtin_popcountll(rows[r]);
    }
    return (lb_answer){.at = self->day, .value = count};
}

static void list_tiles(const void *state, lb_tile *tiles) {
    const tiled_floor *self = state;
    for (uint32_t i = 1; i < self->count; i++) {
        const block *current = &self->blocks[i];
        for (int r = 0; r < SIDE; r++) {
            /* Each round takes the lowest bit that is set. */
            for (bits left = current->rows[self->today][r]; left; left &= left - 1) {
                int column = __builtin_ctzll(left) - HALO;
                *tiles++ = (lb_tile){current->at.q * SIDE + column, current->at.r * SIDE + r};
            }
        }
    }
}

LB_BACKEND = {
    .size = sizeof(lb_backend),
    .name = "tiled",
    .summary = "a hash table of the live 48 by 48 bit blocks, with AVX2 or AVX-512 if present",
    .puzzle = LB_DAY24,
    .estimate = estimate,
    .create = create,
    .advance = advance,
    .result = result,
    .list_tiles = list_tiles,
    .destroy = destroy,
    .builds_on = "bitrows",
    .change = "keeps only the live blocks of the grid, in a hash table, and plays each for 8 days",
    .traits = LB_USES_AVX512,
    .preference = 1,
    .colour = 0xb9ac70,
};
