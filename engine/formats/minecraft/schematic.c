#include "formats/minecraft/schematic.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/archives/inflate.h"
#include "formats/minecraft/block_states.h"

enum { MOST_SPONGE_STATES = 1 << 20, LITEMATIC_LEAST_BITS = 2, VARINT_MORE = 0x80 };

static size_t cells_of(place size)
{
    return (size_t)size.x * (size_t)size.y * (size_t)size.z;
}

static size_t index_of(const volume *volume, place cell)
{
    return ((size_t)cell.y * (size_t)volume->size.z + (size_t)cell.z) * (size_t)volume->size.x + (size_t)cell.x;
}

/* `most_cells` is as many as the file has data for. */
static bool allocate(volume *volume, place size, size_t most_cells, GError **error)
{
    if (size.x < 1 || size.y < 1 || size.z < 1)
        return fail(error, ERROR_INPUT, "its size is %d by %d by %d, which holds nothing", size.x, size.y, size.z);
    if ((double)size.x * size.y * size.z > SCHEMATIC_MAX_CELLS || size.y > SCHEMATIC_MAX_HEIGHT ||
        MAX(size.x, size.z) > G_MAXUINT16)
        return fail(error, ERROR_TOO_LARGE, "it is %d by %d by %d, and a schematic may have %s cells and be %d high",
                    size.x, size.y, size.z, count_text(SCHEMATIC_MAX_CELLS).text, SCHEMATIC_MAX_HEIGHT);
    if (cells_of(size) > most_cells)
        return fail(error, ERROR_INPUT, "it has fewer blocks than its size needs");
    volume->size = size;
    volume->blocks = g_new0(uint16_t, cells_of(size));
    return true;
}

static int coordinate(nbt tag)
{
    int64_t value = nbt_integer(tag, 0);
    return (int)CLAMP(value, -WORLD_EDGE, WORLD_EDGE);
}

/* From a list of three, or from {x, y, z}. */
static place place_of(nbt tag)
{
    if (tag.type == NBT_COMPOUND)
        return (place){coordinate(nbt_get(tag, "x")), coordinate(nbt_get(tag, "y")), coordinate(nbt_get(tag, "z"))};
    int values[3] = {0};
    nbt_walk each = nbt_begin(tag);
    for (int axis = 0; axis < 3 && nbt_next(&each); axis++)
        values[axis] = coordinate(each.tag);
    return (place){values[0], values[1], values[2]};
}

/* These are written as signed, and meant as unsigned. */
static place named_size(nbt root)
{
    return (place){(uint16_t)nbt_integer(nbt_get(root, "Width"), 0), (uint16_t)nbt_integer(nbt_get(root, "Height"), 0),
                   (uint16_t)nbt_integer(nbt_get(root, "Length"), 0)};
}

/* Each state's kind plus one, since the numbers may have gaps. */
static GArray *sponge_palette(nbt names, palette *palette, GError **error)
{
    g_autoptr(GArray) kinds = g_array_new(false, true, sizeof(uint16_t));
    for (nbt_walk each = nbt_begin(names); nbt_next(&each);) {
        int64_t state = nbt_integer(each.tag, -1);
        if (state < 0 || state >= MOST_SPONGE_STATES || each.name.count == 0)
            return fail_null(error, ERROR_INPUT, "its palette is damaged");
        int kind = palette_kind(palette, (const char *)each.name.bytes, each.name.count, error);
        if (kind < 0)
            return NULL;
        g_array_set_size(kinds, MAX(kinds->len, (guint)state + 1));
        g_array_index(kinds, uint16_t, state) = (uint16_t)(kind + 1);
    }
    return g_steal_pointer(&kinds);
}

static bool read_sponge(nbt root, palette *palette, volume *volume, GError **error)
{
    nbt blocks = nbt_get(root, "Blocks");
    bool is_third_version = blocks.type == NBT_COMPOUND;
    nbt_span data = nbt_items(is_third_version ? nbt_get(blocks, "Data") : nbt_get(root, "BlockData"), NBT_BYTES);
    g_autoptr(GArray) kinds = sponge_palette(nbt_get(is_third_version ? blocks : root, "Palette"), palette, error);
    if (!kinds || !allocate(volume, named_size(root), data.count, error))
        return false;
    size_t at = 0;
    for (size_t i = 0, cells = cells_of(volume->size); i < cells; i++) {
        uint64_t state = 0;
        for (int shift = 0, byte = VARINT_MORE; byte & VARINT_MORE; shift += 7) {
            if (at == data.count || shift > 28)
                return fail(error, ERROR_INPUT, "it has fewer blocks than its size needs");
            byte = data.bytes[at++];
            state |= (uint64_t)(byte & ~VARINT_MORE) << shift;
        }
        if (state >= kinds->len || g_array_index(kinds, uint16_t, state) == 0)
            return fail(error, ERROR_INPUT, "one of its blocks is not in its palette");
        volume->blocks[i] = g_array_index(kinds, uint16_t, state) - 1;
    }
    return true;
}

static bool read_mcedit(nbt root, palette *palette, volume *volume, GError **error)
{
    nbt_span ids = nbt_items(nbt_get(root, "Blocks"), NBT_BYTES);
    if (!allocate(volume, named_size(root), ids.count, error))
        return false;
    nbt mapping = nbt_get(root, "SchematicaMapping");
    for (nbt_walk each = nbt_begin(mapping); nbt_next(&each);) {
        int64_t id = nbt_integer(each.tag, -1);
        g_autofree char *name = g_strndup((const char *)each.name.bytes, each.name.count);
        if (id >= 0 && id < NUMERIC_IDS && palette_numbered_kind(palette, (int)id, name, error) < 0)
            return false;
    }
    nbt_span given = nbt_items(nbt_get(root, "AddBlocks"), NBT_BYTES);
    g_autofree uint8_t *nibbles = g_memdup2(given.bytes, given.count);
    /* WorldEdit puts the first of two blocks in the low nibble, as regions do; Schematica puts it in the high one. */
    for (size_t i = 0; mapping.type == NBT_COMPOUND && i < given.count; i++)
        nibbles[i] = (uint8_t)(nibbles[i] << 4 | nibbles[i] >> 4);
    ids.count = cells_of(volume->size);
    return block_states_from_ids(ids, (nbt_span){nibbles, given.count}, &(numeric_ids){0}, palette, volume->blocks,
                                 error);
}

static bool read_structure(nbt root, palette *palette, volume *volume, GError **error)
{
    nbt_walk variants = nbt_begin(nbt_get(root, "palettes"));
    g_autoptr(GArray) kinds =
        block_states_palette(nbt_next(&variants) ? variants.tag : nbt_get(root, "palette"), palette, error);
    if (!kinds || !allocate(volume, place_of(nbt_get(root, "size")), SCHEMATIC_MAX_CELLS, error))
        return false;
    for (nbt_walk each = nbt_begin(nbt_get(root, "blocks")); nbt_next(&each);) {
        place cell = place_of(nbt_get(each.tag, "pos"));
        int64_t state = nbt_integer(nbt_get(each.tag, "state"), -1);
        if (!box_holds(box_at(volume->origin, volume->size), cell) || state < 0 || state >= kinds->len)
            return fail(error, ERROR_INPUT, "one of its blocks is outside it, or is not in its palette");
        volume->blocks[index_of(volume, cell)] = g_array_index(kinds, uint16_t, state);
    }
    return true;
}

/* A negative size runs back from the position. */
static box litematic_box(nbt region)
{
    place at = place_of(nbt_get(region, "Position"));
    place size = place_of(nbt_get(region, "Size"));
    place low = {at.x + MIN(size.x + 1, 0), at.y + MIN(size.y + 1, 0), at.z + MIN(size.z + 1, 0)};
    return box_at(low, (place){ABS(size.x), ABS(size.y), ABS(size.z)});
}

/* Air in one region does not erase another. */
static void paste(volume *whole, const volume *part)
{
    const uint16_t *block = part->blocks;
    place at = part->origin;
    for (int y = 0; y < part->size.y; y++)
        for (int z = 0; z < part->size.z; z++)
            for (int x = 0; x < part->size.x; x++, block++)
                if (*block != BLOCK_AIR)
                    whole->blocks[index_of(whole, (place){at.x + x, at.y + y, at.z + z})] = *block;
}

static bool add_litematic_region(nbt region, place low, palette *palette, volume *whole, GError **error)
{
    g_autoptr(GArray) kinds = block_states_palette(nbt_get(region, "BlockStatePalette"), palette, error);
    if (!kinds)
        return false;
    packing packing = {nbt_items(nbt_get(region, "BlockStates"), NBT_LONGS),
                       block_states_bits(kinds, LITEMATIC_LEAST_BITS), true};
    box bounds = litematic_box(region);
    volume part = {{bounds.low.x - low.x, bounds.low.y - low.y, bounds.low.z - low.z}};
    if (!allocate(&part, box_size(bounds), packing.longs.count * 64 / (size_t)packing.bits, error))
        return false;
    g_autofree uint16_t *blocks = part.blocks;
    if (!block_states_unpack(&packing, kinds, blocks, cells_of(part.size), error))
        return false;
    paste(whole, &part);
    return true;
}

static bool read_litematic(nbt root, palette *palette, volume *volume, GError **error)
{
    nbt regions = nbt_get(root, "Regions");
    box bounds = NOWHERE;
    for (nbt_walk each = nbt_begin(regions); nbt_next(&each);)
        bounds = box_around(bounds, litematic_box(each.tag));
    if (box_is_empty(bounds))
        return fail(error, ERROR_INPUT, "it has no regions");
    if (!allocate(volume, box_size(bounds), SCHEMATIC_MAX_CELLS, error))
        return false;
    for (nbt_walk each = nbt_begin(regions); nbt_next(&each);)
        if (!add_litematic_region(each.tag, bounds.low, palette, volume, error))
            return false;
    return true;
}

static bool read_volume(GBytes *file, palette *palette, volume *volume, GError **error)
{
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    g_autoptr(GBytes) document = size == 0 || *bytes == NBT_COMPOUND
                                     ? g_bytes_ref(file)
                                     : inflate_capped(COMPRESSION_DEFLATE, bytes, size, SCHEMATIC_MAX_BYTES, error);
    nbt root;
    if (!document || !nbt_open(document, &root, error))
        return false;
    if (nbt_get(root, "Schematic").type == NBT_COMPOUND)
        root = nbt_get(root, "Schematic");
    if (nbt_get(root, "Regions").type == NBT_COMPOUND)
        return read_litematic(root, palette, volume, error);
    if (nbt_get(root, "blocks").type == NBT_LIST)
        return read_structure(root, palette, volume, error);
    if (nbt_get(root, "Blocks").type == NBT_BYTES)
        return read_mcedit(root, palette, volume, error);
    if (nbt_get(root, "Blocks").type == NBT_COMPOUND || nbt_get(root, "BlockData").type == NBT_BYTES)
        return read_sponge(root, palette, volume, error);
    return fail(error, ERROR_INPUT, "it is NBT data, but holds no blocks");
}

bool schematic_read(GBytes *file, const chunk_sink *sink, GError **error)
{
    volume volume = {0};
    bool read = read_volume(file, sink->palette, &volume, error) && chunk_sink_add(sink, &volume, error);
    g_free(volume.blocks);
    return read;
}
