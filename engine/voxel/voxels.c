#include "voxel/voxels.h"

#include <string.h>

static size_t cell_count(place size)
{
    return (size_t)size.x * (size_t)size.y * (size_t)size.z;
}

static uint8_t *cell_at(const rf_voxels *world, int x, int y, int z)
{
    place size = world->size;
    bool is_inside = x >= 0 && x < size.x && y >= 0 && y < size.y && z >= 0 && z < size.z;
    return is_inside ? world->blocks + ((size_t)y * (size_t)size.z + (size_t)z) * (size_t)size.x + x : NULL;
}

bool voxels_size_is_allowed(rf_size size)
{
    return MIN(MIN(size.x, size.y), size.z) >= 1 && MAX(MAX(size.x, size.y), size.z) <= VOXELS_MAX_SIDE &&
           cell_count((place){size.x, size.y, size.z}) <= VOXELS_MAX_CELLS;
}

rf_voxels *rf_voxels_new(rf_sample *sample, int width, int height, int length)
{
    place size = {width, height, length};
    if (!voxels_size_is_allowed((rf_size){width, height, length}))
        rf_fail(sample, "voxels cannot be %d by %d by %d: a side is 1 to %d cells, and all of them at most %d", width,
                height, length, VOXELS_MAX_SIDE, VOXELS_MAX_CELLS);
    rf_voxels *world = arena_new(&sample->arena, rf_voxels, 1);
    *world = (rf_voxels){sample, size, rf_alloc(sample, cell_count(size)), {"air"}, 1};
    return world;
}

rf_voxels *voxels_copy(const rf_voxels *world)
{
    rf_voxels *copy = arena_new(&world->sample->arena, rf_voxels, 1);
    *copy = *world;
    copy->blocks = memcpy(rf_alloc(world->sample, cell_count(world->size)), world->blocks, cell_count(world->size));
    return copy;
}

rf_size rf_voxels_size(const rf_voxels *world)
{
    return (rf_size){world->size.x, world->size.y, world->size.z};
}

int voxels_find_block(const rf_voxels *world, const char *name)
{
    for (int block = 0; block < world->name_count; block++)
        if (g_str_equal(world->names[block], name))
            return block;
    return -1;
}

int rf_voxels_block(rf_voxels *world, const char *name)
{
    int known = voxels_find_block(world, name);
    if (known >= 0)
        return known;
    if (world->name_count == VOXELS_MAX_KINDS)
        rf_fail(world->sample, "voxels may have at most %d kinds of block", VOXELS_MAX_KINDS);
    world->names[world->name_count] = memcpy(rf_alloc(world->sample, strlen(name) + 1), name, strlen(name) + 1);
    return world->name_count++;
}

int rf_voxels_get(const rf_voxels *world, int x, int y, int z)
{
    const uint8_t *cell = cell_at(world, x, y, z);
    return cell ? *cell : RF_AIR;
}

void rf_voxels_set(rf_voxels *world, int x, int y, int z, int block)
{
    rf_voxels_fill(world, x, y, z, 1, 1, 1, block);
}

static int end_within(int start, int extent, int side)
{
    return (int)CLAMP((int64_t)start + extent, 0, side);
}

void rf_voxels_fill(rf_voxels *world, int x, int y, int z, int width, int height, int length, int block)
{
    if (block < 0 || block >= world->name_count)
        rf_fail(world->sample, "%d is not a block of these voxels: get its number from rf_voxels_block", block);
    int left = MAX(x, 0);
    int across = end_within(x, width, world->size.x) - left;
    for (int layer = MAX(y, 0); across > 0 && layer < end_within(y, height, world->size.y); layer++)
        for (int row = MAX(z, 0); row < end_within(z, length, world->size.z); row++)
            memset(cell_at(world, left, layer, row), block, (size_t)across);
}

int rf_voxels_top(const rf_voxels *world, int x, int z)
{
    int y = world->size.y - 1;
    while (y >= 0 && rf_voxels_get(world, x, y, z) == RF_AIR)
        y--;
    return y;
}

const char *rf_voxels_name(const rf_voxels *world, int block)
{
    return block >= 0 && block < world->name_count ? world->names[block] : NULL;
}

volume voxels_to_volume(const rf_voxels *voxels, palette *palette)
{
    uint16_t kinds[VOXELS_MAX_KINDS];
    for (int block = 0; block < voxels->name_count; block++) {
        int kind = palette_kind(palette, voxels->names[block], strlen(voxels->names[block]), NULL);
        if (kind < 0)
            rf_fail(voxels->sample, "there are too many kinds of block");
        kinds[block] = (uint16_t)kind;
    }
    size_t cells = cell_count(voxels->size);
    volume converted = {.size = voxels->size, .blocks = arena_new(&voxels->sample->arena, uint16_t, cells)};
    for (size_t i = 0; i < cells; i++)
        converted.blocks[i] = kinds[voxels->blocks[i]];
    return converted;
}

json_t *voxels_to_picture(const rf_voxels *voxels)
{
    g_autoptr(palette) palette = palette_new(NULL, NULL);
    volume converted = voxels_to_volume(voxels, palette);
    return volume_to_picture(&converted, palette);
}

json_t *volume_to_picture(const volume *volume, const palette *palette)
{
    json_t *shown = json_pack("[o]", palette_kind_to_json(palette, BLOCK_AIR));
    g_autofree uint16_t *positions = g_new0(uint16_t, palette->kinds->len);
    g_autoptr(GByteArray) runs = g_byte_array_new();
    for (size_t start = 0, end = 0, cells = cell_count(volume->size); start < cells; start = end) {
        uint16_t kind = volume->blocks[start];
        while (end < cells && end - start < G_MAXUINT16 && volume->blocks[end] == kind)
            end++;
        if (kind != BLOCK_AIR && positions[kind] == 0) {
            positions[kind] = (uint16_t)json_array_size(shown);
            json_array_append_new(shown, palette_kind_to_json(palette, kind));
        }
        uint16_t run[] = {GUINT16_TO_LE(positions[kind]), GUINT16_TO_LE(end - start)};
        g_byte_array_append(runs, (const guint8 *)run, sizeof run);
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind", "voxels", "origin", place_to_json(volume->origin), "size",
                     place_to_json(volume->size), "palette", shown, "runs", json_bytes(runs->data, runs->len));
}
