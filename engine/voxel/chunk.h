/* Worlds are read and held a chunk at a time: 16 by 16 columns, only as tall as what is in them. */
#pragma once

#include "voxel/palette.h"
#include "voxel/place.h"

enum { CHUNK_SHIFT = 4, CHUNK_SIDE = 1 << CHUNK_SHIFT, CHUNK_COLUMNS = CHUNK_SIDE * CHUNK_SIDE };

/* A head is two cells above what it stands on. */
enum { EYE_HEIGHT = 2 };

/* A cell is a kind of block, and three marks. The last two are set only while a place is being measured. */
enum { CELL_KIND = PALETTE_MAX_KINDS - 1, CELL_HEAD = 1 << 13, CELL_SEEN = 1 << 14, CELL_REACHED = 1 << 15 };

/* A box full of blocks, as files and generators give them: (x, y, z) is at [(y * size.z + z) * size.x + x]. */
typedef struct volume {
    place origin, size;
    uint16_t *blocks;
} volume;

typedef struct chunk {
    box bounds;         /* of the part of its volume that it was cut from */
    int bottom, height; /* of `cells`, which have room for the heads above the highest block */
    uint16_t *cells;    /* a column after another, x fastest */
} chunk;

/* The cells of the column at these world coordinates, from the chunk's bottom. */
static inline uint16_t *chunk_column(const chunk *chunk, int x, int z)
{
    return chunk->cells + (size_t)((z & (CHUNK_SIDE - 1)) * CHUNK_SIDE + (x & (CHUNK_SIDE - 1))) * chunk->height;
}

/* It may take the chunk's cells, and leave NULL in their place. Giving false stops the reading. */
typedef bool chunk_visitor(chunk *chunk, void *context, GError **error);

/* Where a reader sends what it reads. */
typedef struct chunk_sink {
    palette *palette;
    box wanted; /* blocks outside it are left out */
    chunk_visitor *visit;
    void *context;
    json_t *notes; /* sentences on what was left out */
} chunk_sink;

/* Cuts a volume into chunks, marks the places where a player can stand, and visits each chunk. */
bool chunk_sink_add(const chunk_sink *sink, const volume *volume, GError **error);

/* Appends the chunk's places that lie within a box. */
void chunk_list_places(const chunk *chunk, box within, GArray *places);
