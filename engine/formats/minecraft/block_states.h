/* How every Minecraft format stores blocks: a palette of its own, and positions in it. */
#pragma once

#include "formats/minecraft/nbt.h"
#include "voxel/palette.h"

/* From a list of {Name}: a GArray of uint16_t, with the kind for each. */
GArray *block_states_palette(nbt list, palette *palette, GError **error);

/* The fewest bits that can number these kinds, and at least `least`. */
int block_states_bits(const GArray *kinds, int least);

typedef struct packing {
    nbt_span longs;
    int bits;
    bool spans; /* a value may begin in one long and end in the next */
} packing;

size_t packing_longs_needed(const packing *packing, size_t count);

bool block_states_unpack(const packing *packing, const GArray *kinds, uint16_t *blocks, size_t count, GError **error);

enum { NUMERIC_IDS = 4096 };

/* The kind of each numeric id that has been met, plus one. */
typedef struct numeric_ids {
    uint16_t kinds[NUMERIC_IDS];
} numeric_ids;

/* From a byte a block. `high_nibbles` has the ids' next four bits, or is empty. */
bool block_states_from_ids(nbt_span ids, nbt_span high_nibbles, numeric_ids *known, palette *palette, uint16_t *blocks,
                           GError **error);
