#include "formats/minecraft/anvil.h"

#include "base/error.h"

enum { SECTION_CELLS = CHUNK_COLUMNS * CHUNK_SIDE, LEAST_BITS = 4, MOST_BITS = 16 };

/* From this DataVersion on, in a snapshot of 1.16, no value spans two longs. */
enum { FIRST_PADDED_VERSION = 2529 };

/* A section's height is a signed byte. */
enum { SECTIONS = 256, LOWEST_SECTION = -128 };

typedef struct section {
    nbt palette, states, ids, high_nibbles;
} section;

/* Up to 1.17 everything is within "Level". */
static nbt body_of(nbt root)
{
    nbt level = nbt_get(root, "Level");
    return level.type == NBT_COMPOUND ? level : root;
}

static bool is_status(nbt status, const char *const *names)
{
    for (; *names; names++) {
        g_autofree char *namespaced = g_strconcat("minecraft:", *names, NULL);
        if (nbt_text_is(status, *names) || nbt_text_is(status, namespaced))
            return true;
    }
    return false;
}

/* A finished chunk that was upgraded to 1.18 is "empty" until the game has made the ground below zero. What it had
 * reached is kept as a target, by the name of the last step before "full". 26.4 spells "status" in lower case. */
static bool is_finished(nbt body)
{
    nbt status = nbt_get(body, "Status");
    if (status.type == NBT_END)
        status = nbt_get(body, "status");
    return status.type == NBT_END ||
           is_status(status, (const char *const[]){"full", "postprocessed", "fullchunk", NULL}) ||
           is_status(nbt_get(nbt_get(body, "below_zero_retrogen"), "target_status"),
                     (const char *const[]){"heightmaps", "spawn", "full", NULL});
}

chunk_state anvil_inspect(nbt root, place *corner, GError **error)
{
    nbt body = body_of(root);
    nbt x_tag = nbt_get(body, "xPos");
    if (x_tag.type == NBT_END)
        return CHUNK_NOT_TERRAIN;
    int64_t x = nbt_integer(x_tag, G_MAXINT);
    int64_t z = nbt_integer(nbt_get(body, "zPos"), G_MAXINT);
    int64_t edge = WORLD_EDGE / CHUNK_SIDE;
    if (x <= -edge || x >= edge || z <= -edge || z >= edge) {
        g_set_error(error, error_domain(), ERROR_INPUT, "its position is outside any world");
        return CHUNK_DAMAGED;
    }
    *corner = (place){(int)x * CHUNK_SIDE, 0, (int)z * CHUNK_SIDE};
    return is_finished(body) ? CHUNK_FINISHED : CHUNK_UNFINISHED;
}

static section section_of(nbt tag)
{
    nbt states = nbt_get(tag, "block_states");
    if (states.type == NBT_COMPOUND)
        return (section){nbt_get(states, "palette"), nbt_get(states, "data")};
    nbt ids = nbt_get(tag, "Blocks");
    if (ids.type == NBT_BYTES)
        return (section){.ids = ids, .high_nibbles = nbt_get(tag, "Add")};
    return (section){nbt_get(tag, "Palette"), nbt_get(tag, "BlockStates")};
}

static bool decode_states(const section *section, bool spans, palette *palette, uint16_t *blocks, GError **error)
{
    g_autoptr(GArray) kinds = block_states_palette(section->palette, palette, error);
    if (!kinds)
        return false;
    if (kinds->len == 1) {
        for (int i = 0; i < SECTION_CELLS; i++)
            blocks[i] = g_array_index(kinds, uint16_t, 0);
        return true;
    }
    packing packing = {nbt_items(section->states, NBT_LONGS), block_states_bits(kinds, LEAST_BITS), spans};
    /* The game does not always narrow the values when a palette shrinks. */
    while (packing.bits < MOST_BITS && packing_longs_needed(&packing, SECTION_CELLS) < packing.longs.count)
        packing.bits++;
    if (packing_longs_needed(&packing, SECTION_CELLS) != packing.longs.count)
        return fail(error, ERROR_INPUT, "a section has the wrong number of blocks");
    return block_states_unpack(&packing, kinds, blocks, SECTION_CELLS, error);
}

static bool decode_ids(const section *section, palette *palette, numeric_ids *known, uint16_t *blocks, GError **error)
{
    nbt_span ids = nbt_items(section->ids, NBT_BYTES);
    if (ids.count != SECTION_CELLS)
        return fail(error, ERROR_INPUT, "a section has the wrong number of blocks");
    return block_states_from_ids(ids, nbt_items(section->high_nibbles, NBT_BYTES), known, palette, blocks, error);
}

bool anvil_decode(nbt root, palette *palette, numeric_ids *ids, volume *volume, GError **error)
{
    nbt body = body_of(root);
    section sections[SECTIONS] = {0};
    int first = SECTIONS;
    int last = -1;
    for (nbt_walk each = nbt_begin(nbt_get(body, body.start == root.start ? "sections" : "Sections"));
         nbt_next(&each);) {
        int64_t y = nbt_integer(nbt_get(each.tag, "Y"), G_MAXINT);
        section found = section_of(each.tag);
        /* Some sections hold only light. */
        if (found.palette.type == NBT_END && found.ids.type == NBT_END)
            continue;
        if (y < LOWEST_SECTION || y >= LOWEST_SECTION + SECTIONS)
            return fail(error, ERROR_INPUT, "a section has no height");
        int index = (int)y - LOWEST_SECTION;
        sections[index] = found;
        first = MIN(first, index);
        last = MAX(last, index);
    }
    if (last < first)
        first = last = -LOWEST_SECTION;
    volume->origin.y = (first + LOWEST_SECTION) * CHUNK_SIDE;
    volume->size = (place){CHUNK_SIDE, (last - first + 1) * CHUNK_SIDE, CHUNK_SIDE};
    volume->blocks = g_new0(uint16_t, (size_t)(last - first + 1) * SECTION_CELLS);
    bool spans = nbt_integer(nbt_get(root, "DataVersion"), 0) < FIRST_PADDED_VERSION;
    for (int index = first; index <= last; index++) {
        uint16_t *blocks = volume->blocks + (size_t)(index - first) * SECTION_CELLS;
        const section *each = &sections[index];
        if (each->ids.type != NBT_END && !decode_ids(each, palette, ids, blocks, error))
            return false;
        if (each->palette.type != NBT_END && !decode_states(each, spans, palette, blocks, error))
            return false;
    }
    return true;
}
