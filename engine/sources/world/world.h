/* A world as a source: a row for each place where a player can stand. Its blocks come from Minecraft files, or from one
 * row of the source that it wraps. Its bundle's options, all optional, are
 *
 *     item             which of the files' worlds, by name
 *     row, set         the wrapped source's seed and parameters
 *     blocks           {pattern: traits}, in place of the block table's
 *     within           {box, chunks}, as "footprint" gives it: the rest is cut away, even from sight
 *     area             a box: only places within it are rows
 *     fraction, seed   only this share of them
 *     radius           how far a player sees
 *
 * With no radius the world is only counted when it is opened, which takes little memory, and is loaded if a row is
 * made.
 *
 *     call        arguments        answer
 *     footprint                    {box, chunks}; a chunk is an x and a z in sixteens
 *     places                       {places}: the rows' x, y and z as 32-bit integers, in base64
 *     map         {cut, box}       as world_map_to_json, and the whole world's `bounds`, `places` and `blocks`
 *     view        {place}          a picture of the voxels around a place
 */
#pragma once

#include "formats/minecraft/minecraft.h"
#include "sources/source.h"
#include "voxel/isovist.h"

enum { WORLD_MAX_PLACES = 8000000 };

/* Where the blocks come from. */
typedef struct terrain {
    const bundle *files;
    palette *palette;
    const saved_world *saved; /* or else: */
    volume made;
    int usual_cut; /* the height above which a map shows nothing */
} terrain;

/* Makes the wrapped source's row. Its notes are added to `notes`. */
bool terrain_make(terrain *terrain, json_t *notes, GError **error);

bool terrain_read(const terrain *terrain, const chunk_sink *sink, GError **error);

/* What one reading of the terrain found. */
typedef struct world_index {
    box bounds;
    GHashTable *positions; /* of the chunks, as chunk_key gives them */
    size_t counts[PALETTE_MAX_KINDS];
    size_t place_count;
    GArray *chunks, *places; /* only if the world was loaded */
} world_index;

static inline void *chunk_key(int x, int z)
{
    return GSIZE_TO_POINTER((gsize)(uint32_t)x << 32 | (uint32_t)z);
}

/* With a radius, it keeps the places and all the chunks that can be seen from them. With 0, it only counts. */
world_index *world_index_take(const terrain *terrain, int radius, json_t *notes, GError **error);

/* {name, size, origin, tiles} */
json_t *world_index_to_item(const world_index *world_index, const palette *palette, const char *name);

void world_index_free(world_index *world_index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(world_index, world_index_free)

typedef struct world {
    source source;
    terrain terrain;
    world_index *world_index;
    scene *scene; /* NULL until it is loaded */
    observer *observer;
} world;

/* The blocks in a box about a place, as a picture. */
json_t *world_picture(const world *world, place eye, box around);

json_t *world_call(source *source, const char *name, const json_t *arguments, GError **error);
