/* A scene: chunks put together, with the bit planes that sight sweeps through. Its coordinates start at 0, at `origin`.
 * Whatever lies outside it, or in a chunk that it lacks, is air. */
#pragma once

#include "voxel/chunk.h"

/* What cells and bit planes may take between them, of a worker's 2,048. */
enum { SCENE_MAX_MEGABYTES = 1800 };

enum { TILE_SHIFT = 3, TILE_SIDE = 1 << TILE_SHIFT };

/* A bit a cell, packed along one axis. Eight bytes may be loaded from any byte of a line. */
typedef struct bit_planes {
    uint8_t *target; /* a block or a head: whatever is counted when it is seen */
    uint8_t *opaque;
    ptrdiff_t step[3]; /* bytes from one line to the next along x, y and z; 0 for the packed axis */
} bit_planes;

typedef struct scene {
    const palette *palette;
    place origin, size;
    chunk *chunks; /* in rows of `chunks_across`, with `bottom` in the scene's coordinates */
    int chunks_across;
    bit_planes upright, level; /* packed along y, and along x */
    int16_t *tile_tops;        /* the highest target of each square of TILE_SIDE columns, or -1 */
    int tiles_across;
} scene;

/* Takes the cells of the chunks, of which there must be at least one, and no two in one position. */
scene *scene_new(GArray *chunks, const palette *palette, GError **error);

/* What a scene of these bounds takes besides its chunks' cells. */
double scene_plane_bytes(box bounds);

static inline const chunk *scene_chunk(const scene *scene, int x, int z)
{
    return &scene->chunks[(z >> CHUNK_SHIFT) * scene->chunks_across + (x >> CHUNK_SHIFT)];
}

/* NULL for air that is not stored. */
static inline uint16_t *scene_cell(const scene *scene, place cell)
{
    if ((unsigned)cell.x >= (unsigned)scene->size.x || (unsigned)cell.z >= (unsigned)scene->size.z)
        return NULL;
    const chunk *chunk = scene_chunk(scene, cell.x, cell.z);
    int y = cell.y - chunk->bottom;
    return (unsigned)y < (unsigned)chunk->height ? chunk_column(chunk, cell.x, cell.z) + y : NULL;
}

static inline unsigned scene_kind(const scene *scene, place cell)
{
    const uint16_t *stored = scene_cell(scene, cell);
    return stored ? *stored & CELL_KIND : BLOCK_AIR;
}

static inline place scene_local(const scene *scene, place cell)
{
    return (place){cell.x - scene->origin.x, cell.y - scene->origin.y, cell.z - scene->origin.z};
}

void scene_free(scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scene, scene_free)
