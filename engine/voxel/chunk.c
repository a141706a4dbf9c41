#include "voxel/chunk.h"

static const uint16_t *row_of(const volume *volume, place start)
{
    size_t line = (size_t)(start.y - volume->origin.y) * (size_t)volume->size.z + (size_t)(start.z - volume->origin.z);
    return volume->blocks + line * (size_t)volume->size.x + (start.x - volume->origin.x);
}

/* One below the box if it is all air. */
static int highest_block(const volume *volume, box part)
{
    for (int y = part.high.y; y >= part.low.y; y--) {
        unsigned any = BLOCK_AIR;
        for (int z = part.low.z; z <= part.high.z; z++) {
            const uint16_t *row = row_of(volume, (place){part.low.x, y, z});
            for (int x = 0; x <= part.high.x - part.low.x; x++)
                any |= row[x];
        }
        if (any != BLOCK_AIR)
            return y;
    }
    return part.low.y - 1;
}

static void mark_heads(uint16_t *column, int height, const uint8_t *traits)
{
    unsigned floor = 0;
    unsigned feet = 0;
    for (int y = 0; y < height; y++) {
        unsigned head = traits[column[y]];
        if (head & feet & BLOCK_PASSABLE && floor & BLOCK_STANDABLE)
            column[y] |= CELL_HEAD;
        floor = feet;
        feet = head;
    }
}

static chunk cut_chunk(const volume *volume, box part, const palette *palette)
{
    int layers = highest_block(volume, part) - part.low.y + 1;
    chunk cut = {part, part.low.y, layers + EYE_HEIGHT};
    cut.cells = g_new0(uint16_t, (size_t)cut.height * CHUNK_COLUMNS);
    size_t layer_cells = (size_t)volume->size.x * (size_t)volume->size.z;
    for (int z = part.low.z; z <= part.high.z; z++)
        for (int x = part.low.x; x <= part.high.x; x++) {
            const uint16_t *blocks = row_of(volume, (place){x, part.low.y, z});
            uint16_t *column = chunk_column(&cut, x, z);
            for (int y = 0; y < layers; y++)
                column[y] = blocks[y * layer_cells];
            mark_heads(column, cut.height, palette->traits);
        }
    return cut;
}

bool chunk_sink_add(const chunk_sink *sink, const volume *volume, GError **error)
{
    box kept = box_overlap(box_at(volume->origin, volume->size), sink->wanted);
    if (box_is_empty(kept))
        return true;
    for (int z = kept.low.z & -CHUNK_SIDE; z <= kept.high.z; z += CHUNK_SIDE)
        for (int x = kept.low.x & -CHUNK_SIDE; x <= kept.high.x; x += CHUNK_SIDE) {
            box square = {{x, kept.low.y, z}, {x + CHUNK_SIDE - 1, kept.high.y, z + CHUNK_SIDE - 1}};
            chunk cut = cut_chunk(volume, box_overlap(kept, square), sink->palette);
            bool going = sink->visit(&cut, sink->context, error);
            g_free(cut.cells);
            if (!going)
                return false;
        }
    return true;
}

void chunk_list_places(const chunk *chunk, box within, GArray *places)
{
    box part = chunk->bounds;
    part.high.y = chunk->bottom + chunk->height - 1;
    part = box_overlap(part, within);
    for (int z = part.low.z; z <= part.high.z; z++)
        for (int x = part.low.x; x <= part.high.x; x++) {
            const uint16_t *column = chunk_column(chunk, x, z);
            for (int y = part.low.y; y <= part.high.y; y++)
                if (column[y - chunk->bottom] & CELL_HEAD)
                    g_array_append_vals(places, &(place){x, y, z}, 1);
        }
}
