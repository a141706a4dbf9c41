#include "voxel/scene.h"

#include "base/error.h"

enum { CACHE_LINE = 64, PLANES = 4 };

static box bounds_of(const GArray *chunks)
{
    box bounds = NOWHERE;
    for (guint i = 0; i < chunks->len; i++) {
        const chunk *each = &g_array_index(chunks, chunk, i);
        place corner = {each->bounds.low.x & -CHUNK_SIDE, each->bottom, each->bounds.low.z & -CHUNK_SIDE};
        bounds = box_around(bounds, box_at(corner, (place){CHUNK_SIDE, each->height, CHUNK_SIDE}));
    }
    return bounds;
}

double scene_plane_bytes(box bounds)
{
    place size = box_size(bounds);
    return (double)size.x * size.z * (size.y + CHAR_BIT) * PLANES / CHAR_BIT;
}

/* An odd number of cache lines, so that walking across rows does not keep to a few sets of the cache. */
static ptrdiff_t padded(ptrdiff_t bytes)
{
    return ((bytes + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

static void allocate_planes(bit_planes *planes, size_t bytes)
{
    planes->target = g_malloc0(bytes + sizeof(uint64_t));
    planes->opaque = g_malloc0(bytes + sizeof(uint64_t));
}

/* Flips a square of 8 by 8 bits about its diagonal. */
static uint64_t transposed(uint64_t bits)
{
    uint64_t moving = (bits ^ bits >> 7) & 0x00aa00aa00aa00aa;
    bits ^= moving ^ moving << 7;
    moving = (bits ^ bits >> 14) & 0x0000cccc0000cccc;
    bits ^= moving ^ moving << 14;
    moving = (bits ^ bits >> 28) & 0x00000000f0f0f0f0;
    return bits ^ moving ^ moving << 28;
}

static void add_column(scene *scene, const chunk *chunk, int x, int z)
{
    const uint16_t *column = chunk_column(chunk, x, z);
    const uint8_t *traits = scene->palette->traits;
    ptrdiff_t line = x * scene->upright.step[0] + z * scene->upright.step[2];
    unsigned target = 0;
    unsigned opaque = 0;
    int top = -1;
    for (int i = 0; i < chunk->height; i++) {
        int y = chunk->bottom + i;
        target |= (unsigned)(column[i] != BLOCK_AIR) << (y & 7);
        opaque |= (unsigned)!(traits[column[i] & CELL_KIND] & BLOCK_TRANSPARENT) << (y & 7);
        if ((y & 7) < 7 && i + 1 < chunk->height)
            continue;
        scene->upright.target[line + (y >> 3)] = (uint8_t)target;
        scene->upright.opaque[line + (y >> 3)] = (uint8_t)opaque;
        top = target ? (y & ~7) + (int)g_bit_storage(target) - 1 : top;
        target = opaque = 0;
    }
    int16_t *tile_top = &scene->tile_tops[(z >> TILE_SHIFT) * scene->tiles_across + (x >> TILE_SHIFT)];
    *tile_top = (int16_t)MAX(*tile_top, top);
}

/* Packs along x the eight columns from (x, z). */
static void level_columns(const scene *scene, const uint8_t *from, uint8_t *to, int x, int z)
{
    const ptrdiff_t *upright = scene->upright.step;
    const ptrdiff_t *level = scene->level.step;
    for (int y = 0; y < scene->size.y; y += 8) {
        uint64_t square = 0;
        for (int i = 0; i < 8; i++)
            square |= (uint64_t)from[(x + i) * upright[0] + z * upright[2] + (y >> 3)] << 8 * i;
        square = transposed(square);
        for (int i = 0; square; i++, square >>= 8)
            to[(y + i) * level[1] + z * level[2] + (x >> 3)] = (uint8_t)square;
    }
}

static void add_chunk(scene *scene, chunk *given)
{
    place corner = scene_local(scene, given->bounds.low);
    corner = (place){corner.x & -CHUNK_SIDE, given->bottom - scene->origin.y, corner.z & -CHUNK_SIDE};
    chunk *placed = (chunk *)scene_chunk(scene, corner.x, corner.z);
    *placed = (chunk){given->bounds, corner.y, given->height, g_steal_pointer(&given->cells)};
    for (int z = corner.z; z < corner.z + CHUNK_SIDE; z++) {
        for (int x = corner.x; x < corner.x + CHUNK_SIDE; x++)
            add_column(scene, placed, x, z);
        for (int x = corner.x; x < corner.x + CHUNK_SIDE; x += 8) {
            level_columns(scene, scene->upright.target, scene->level.target, x, z);
            level_columns(scene, scene->upright.opaque, scene->level.opaque, x, z);
        }
    }
}

scene *scene_new(GArray *chunks, const palette *palette, GError **error)
{
    box bounds = bounds_of(chunks);
    place size = box_size(bounds);
    if (scene_plane_bytes(bounds) > (double)SCENE_MAX_MEGABYTES * (1 << 20) || size.y > G_MAXINT16)
        return fail_null(error, ERROR_TOO_LARGE, "A world of %d by %d by %d is too large to measure at once.", size.x,
                         size.y, size.z);
    scene *created = g_new0(scene, 1);
    *created =
        (scene){palette, bounds.low, size, .chunks_across = size.x / CHUNK_SIDE, .tiles_across = size.x / TILE_SIDE};
    created->chunks = g_new0(chunk, (size_t)created->chunks_across * (size_t)(size.z / CHUNK_SIDE));
    size_t tiles = (size_t)created->tiles_across * (size_t)(size.z / TILE_SIDE);
    created->tile_tops = g_new(int16_t, tiles);
    for (size_t i = 0; i < tiles; i++)
        created->tile_tops[i] = -1;

    ptrdiff_t *upright = created->upright.step;
    upright[0] = (size.y + 7) / 8;
    upright[2] = padded(upright[0] * size.x);
    allocate_planes(&created->upright, (size_t)(upright[2] * size.z));
    ptrdiff_t *level = created->level.step;
    level[2] = size.x / 8;
    level[1] = padded(level[2] * size.z);
    allocate_planes(&created->level, (size_t)(level[1] * size.y));
    for (guint i = 0; i < chunks->len; i++)
        add_chunk(created, &g_array_index(chunks, chunk, i));
    return created;
}

void scene_free(scene *scene)
{
    for (int i = 0; i < scene->chunks_across * (scene->size.z / CHUNK_SIDE); i++)
        g_free(scene->chunks[i].cells);
    g_free(scene->chunks);
    g_free(scene->tile_tops);
    g_free(scene->upright.target);
    g_free(scene->upright.opaque);
    g_free(scene->level.target);
    g_free(scene->level.opaque);
    g_free(scene);
}
