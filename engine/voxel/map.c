#include "voxel/map.h"

enum { CHANNELS = 4, OPAQUE_PIXEL = 255 };

/* Slopes that face the north-west are lit, and rock that the cut goes through is dark. */
static const double LIGHT_A_BLOCK = 0.07;
static const double MOST_LIGHT = 0.25;
static const double CUT_SHADE = 0.4;

typedef struct spot {
    int16_t y;
    uint16_t kind;
    bool is_cut;
} spot;

struct world_map {
    map_frame frame;
    const palette *palette;
    spot *spots;
};

map_frame map_frame_of(box box)
{
    place size = box_size(box);
    int step = (MAX(size.x, size.z) + MAP_MAX_SIDE - 1) / MAP_MAX_SIDE;
    return (map_frame){box, step, (size.x + step - 1) / step, (size.z + step - 1) / step};
}

world_map *world_map_new(box box, const palette *palette)
{
    map_frame frame = map_frame_of(box);
    world_map map = {frame, palette, g_new0(spot, (size_t)frame.width * (size_t)frame.height)};
    return g_memdup2(&map, sizeof map);
}

static spot top_of(const world_map *map, const chunk *chunk, int x, int z)
{
    const uint16_t *column = chunk_column(chunk, x, z);
    int cut = map->frame.box.high.y - chunk->bounds.low.y;
    for (int y = MIN(cut, chunk->height - 1); y >= 0; y--) {
        unsigned kind = column[y] & CELL_KIND;
        bool goes_on = y == cut && y + 1 < chunk->height && (column[y + 1] & CELL_KIND) != BLOCK_AIR;
        if (kind != BLOCK_AIR)
            return (spot){(int16_t)(chunk->bounds.low.y + y), (uint16_t)kind, goes_on};
    }
    return (spot){0};
}

bool world_map_add(chunk *chunk, void *context, GError **error)
{
    world_map *map = context;
    const map_frame *frame = &map->frame;
    box part = box_overlap(chunk->bounds, frame->box);
    for (int z = part.low.z; z <= part.high.z; z++)
        for (int x = part.low.x; x <= part.high.x; x++) {
            size_t line = (size_t)((z - frame->box.low.z) / frame->step);
            spot *pixel = &map->spots[line * (size_t)frame->width + (size_t)((x - frame->box.low.x) / frame->step)];
            if (pixel->kind == BLOCK_AIR)
                *pixel = top_of(map, chunk, x, z);
        }
    return true;
}

static int rise_from(const spot *here, const spot *neighbour)
{
    return neighbour->kind == BLOCK_AIR ? 0 : here->y - neighbour->y;
}

json_t *world_map_to_json(const world_map *map)
{
    const map_frame *frame = &map->frame;
    size_t width = (size_t)frame->width;
    size_t count = width * (size_t)frame->height;
    g_autofree uint8_t *pixels = g_malloc0_n(count, CHANNELS);
    for (size_t i = 0; i < count; i++) {
        const spot *here = &map->spots[i];
        if (here->kind == BLOCK_AIR)
            continue;
        int rise = (i % width ? rise_from(here, here - 1) : 0) + (i >= width ? rise_from(here, here - width) : 0);
        double light =
            here->is_cut ? CUT_SHADE : 1 + CLAMP(rise * LIGHT_A_BLOCK / frame->step, -MOST_LIGHT, MOST_LIGHT);
        uint32_t colour = palette_at(map->palette, here->kind)->colour;
        for (int channel = 0; channel < 3; channel++)
            pixels[i * CHANNELS + channel] = (uint8_t)fmin((colour >> (16 - 8 * channel) & 0xff) * light, UINT8_MAX);
        pixels[i * CHANNELS + 3] = OPAQUE_PIXEL;
    }
    return json_pack("{s:o, s:i, s:i, s:i, s:o}", "box", box_to_json(frame->box), "step", frame->step, "width",
                     frame->width, "height", frame->height, "pixels", json_bytes(pixels, count * CHANNELS));
}

void world_map_free(world_map *map)
{
    g_free(map->spots);
    g_free(map);
}
