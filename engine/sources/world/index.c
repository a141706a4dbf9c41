#include "base/error.h"
#include "base/text.h"
#include "sources/world/world.h"

/* Rows go in a scattered order, so that a map fills in evenly, but in squares of this side, which share a cache. */
enum { NEIGHBOURS_SHIFT = 2 };

typedef struct taking {
    world_index *world_index;
    GHashTable *allowed; /* chunks' keys, or NULL for all */
    box area, held;
    double fraction, cell_bytes;
    uint32_t seed;
    GArray *found; /* one chunk's places */
    size_t repeats;
} taking;

static GHashTable *keys_of(const json_t *chunks)
{
    GHashTable *keys = chunks ? g_hash_table_new(NULL, NULL) : NULL;
    for (size_t i = 0; i + 1 < json_array_size(chunks); i += 2)
        g_hash_table_add(keys, chunk_key((int)json_integer_value(json_array_get(chunks, i)),
                                         (int)json_integer_value(json_array_get(chunks, i + 1))));
    return keys;
}

static void count_blocks(world_index *world_index, const chunk *chunk)
{
    size_t air_before = world_index->counts[BLOCK_AIR];
    size_t cells = (size_t)chunk->height * CHUNK_COLUMNS;
    for (size_t start = 0, end = 0; start < cells; start = end) {
        while (end < cells && chunk->cells[end] == chunk->cells[start])
            end++;
        world_index->counts[chunk->cells[start] & CELL_KIND] += end - start;
    }
    /* A chunk's cells are more, or fewer, than its bounds hold, and the difference is air. */
    place size = box_size(chunk->bounds);
    size_t blocks = cells - (world_index->counts[BLOCK_AIR] - air_before);
    world_index->counts[BLOCK_AIR] = air_before + (size_t)size.x * (size_t)size.y * (size_t)size.z - blocks;
}

static void add_places(taking *taking, const chunk *chunk)
{
    chunk_list_places(chunk, taking->area, g_array_set_size(taking->found, 0));
    for (guint i = 0; i < taking->found->len; i++) {
        place found = g_array_index(taking->found, place, i);
        if (!place_is_picked(found, taking->seed, taking->fraction))
            continue;
        taking->world_index->place_count++;
        if (taking->world_index->places)
            g_array_append_val(taking->world_index->places, found);
    }
}

static bool keep(taking *taking, chunk *chunk, GError **error)
{
    box filled = chunk->bounds;
    filled.high.y = chunk->bottom + chunk->height;
    taking->held = box_around(taking->held, filled);
    taking->cell_bytes += (double)chunk->height * CHUNK_COLUMNS * sizeof *chunk->cells;
    if (taking->cell_bytes + scene_plane_bytes(taking->held) > (double)SCENE_MAX_MEGABYTES * (1 << 20))
        return fail(error, ERROR_TOO_LARGE, "what is in sight would take over %s MB. Choose a smaller area",
                    count_text(SCENE_MAX_MEGABYTES).text);
    if (taking->world_index->place_count > WORLD_MAX_PLACES)
        return fail(error, ERROR_TOO_LARGE, "it has over %s places. Choose a smaller area",
                    count_text(WORLD_MAX_PLACES).text);
    g_array_append_vals(taking->world_index->chunks, chunk, 1);
    chunk->cells = NULL;
    return true;
}

static bool visit(chunk *chunk, void *context, GError **error)
{
    taking *taking = context;
    world_index *world_index = taking->world_index;
    void *key = chunk_key(chunk->bounds.low.x >> CHUNK_SHIFT, chunk->bounds.low.z >> CHUNK_SHIFT);
    if (taking->allowed && !g_hash_table_contains(taking->allowed, key))
        return true;
    if (!g_hash_table_add(world_index->positions, key)) {
        taking->repeats++;
        return true;
    }
    world_index->bounds = box_around(world_index->bounds, chunk->bounds);
    count_blocks(world_index, chunk);
    add_places(taking, chunk);
    return !world_index->chunks || keep(taking, chunk, error);
}

static uint64_t turn_of(const place *head)
{
    return place_hash((place){head->x >> NEIGHBOURS_SHIFT, 0, head->z >> NEIGHBOURS_SHIFT}, G_MAXUINT32);
}

/* The sort is stable, so a square's places keep the order of their chunk. */
static int in_turn(const void *one, const void *other)
{
    uint64_t first = turn_of(one);
    uint64_t second = turn_of(other);
    return (first > second) - (first < second);
}

static void clear_chunk(void *data)
{
    g_free(((chunk *)data)->cells);
}

static box columns_of(box box)
{
    box.low.y = EVERYWHERE.low.y;
    box.high.y = EVERYWHERE.high.y;
    return box;
}

world_index *world_index_take(const terrain *terrain, int radius, json_t *notes, GError **error)
{
    const json_t *options = terrain->files->options;
    const json_t *within = json_object_get(options, "within");
    g_autoptr(world_index) taken = g_new0(world_index, 1);
    taken->bounds = NOWHERE;
    taken->positions = g_hash_table_new(NULL, NULL);
    if (radius > 0) {
        taken->places = g_array_new(false, false, sizeof(place));
        taken->chunks = g_array_new(false, false, sizeof(chunk));
        g_array_set_clear_func(taken->chunks, clear_chunk);
    }
    g_autoptr(GHashTable) allowed = keys_of(json_object_get(within, "chunks"));
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(place));
    taking taking = {taken,
                     allowed,
                     box_from_json(json_object_get(options, "area")),
                     NOWHERE,
                     json_get_number(options, "fraction", 1),
                     .seed = (uint32_t)json_get_integer(options, "seed", 1),
                     .found = found};
    /* A walk can end farther away than a short radius. */
    box in_reach = radius > 0 ? box_grown(taking.area, MAX(radius, CHUNK_SIDE)) : EVERYWHERE;
    box wanted = columns_of(box_overlap(in_reach, box_from_json(json_object_get(within, "box"))));
    if (!terrain_read(terrain, &(chunk_sink){terrain->palette, wanted, visit, &taking, notes}, error))
        return NULL;
    if (taking.repeats > 0)
        json_array_append_new(notes, json_sprintf("%zu chunks are in two files. The first was used.", taking.repeats));
    if (taken->places)
        g_array_sort(taken->places, in_turn);
    return g_steal_pointer(&taken);
}

json_t *world_index_to_item(const world_index *world_index, const palette *palette, const char *name)
{
    json_t *tiles = json_object();
    bool is_numbered = g_hash_table_contains(palette->by_name, "0");
    for (guint kind = 0; kind < palette->kinds->len; kind++)
        if (world_index->counts[kind] > 0)
            json_object_set_new(tiles, kind == BLOCK_AIR && is_numbered ? "0" : palette_at(palette, kind)->name,
                                json_integer((json_int_t)world_index->counts[kind]));
    return json_pack("{s:o, s:o, s:o, s:I, s:I, s:o}", "name", json_text(name), "size",
                     place_to_json(box_size(world_index->bounds)), "origin", place_to_json(world_index->bounds.low),
                     "chunks", (json_int_t)g_hash_table_size(world_index->positions), "places",
                     (json_int_t)world_index->place_count, "tiles", tiles);
}

void world_index_free(world_index *world_index)
{
    g_hash_table_unref(world_index->positions);
    g_clear_pointer(&world_index->chunks, g_array_unref);
    g_clear_pointer(&world_index->places, g_array_unref);
    g_free(world_index);
}
