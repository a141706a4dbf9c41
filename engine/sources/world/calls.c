/* What only a world can do. world.h lists the calls. */
#include "base/error.h"
#include "sources/world/world.h"
#include "voxel/map.h"
#include "voxel/voxels.h"

enum { VIEW_REACH = 96, VIEW_DEPTH = 40, VIEW_RISE = 56 };

json_t *world_picture(const world *world, place eye, box around)
{
    const scene *scene = world->scene;
    box shown = box_overlap(around, box_at(scene->origin, scene->size));
    place size = box_size(shown);
    g_autofree uint16_t *blocks = g_new(uint16_t, (size_t)size.x * (size_t)size.y * (size_t)size.z);
    uint16_t *next = blocks;
    for (int y = shown.low.y; y <= shown.high.y; y++)
        for (int z = shown.low.z; z <= shown.high.z; z++)
            for (int x = shown.low.x; x <= shown.high.x; x++)
                *next++ = (uint16_t)scene_kind(scene, scene_local(scene, (place){x, y, z}));
    json_t *picture = volume_to_picture(&(volume){shown.low, size, blocks}, scene->palette);
    json_object_set_new(picture, "eye", place_to_json(eye));
    return picture;
}

static json_t *view(const world *world, const json_t *arguments, GError **error)
{
    place eye = place_from_json(json_object_get(arguments, "place"));
    box around = box_grown((box){eye, eye}, VIEW_REACH);
    around.low.y = eye.y - VIEW_DEPTH;
    around.high.y = eye.y + VIEW_RISE;
    if (box_is_empty(box_overlap(around, box_at(world->scene->origin, world->scene->size))))
        return fail_null(error, ERROR_INPUT, "There is nothing in sight of (%d, %d, %d).", eye.x, eye.y, eye.z);
    return world_picture(world, eye, around);
}

static json_t *footprint(const world_index *world_index)
{
    json_t *chunks = json_array();
    GHashTableIter each;
    g_hash_table_iter_init(&each, world_index->positions);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        json_array_append_new(chunks, json_integer((int32_t)(GPOINTER_TO_SIZE(key) >> 32)));
        json_array_append_new(chunks, json_integer((int32_t)GPOINTER_TO_SIZE(key)));
    }
    return json_pack("{s:o, s:o}", "box", box_to_json(world_index->bounds), "chunks", chunks);
}

static json_t *block_table(const world *world)
{
    json_t *blocks = json_array();
    for (guint kind = BLOCK_AIR + 1; kind < world->terrain.palette->kinds->len; kind++) {
        if (world->world_index->counts[kind] == 0)
            continue;
        json_t *block = palette_kind_to_json(world->terrain.palette, kind);
        json_object_set_new(block, "count", json_integer((json_int_t)world->world_index->counts[kind]));
        json_array_append_new(blocks, block);
    }
    return blocks;
}

static bool draw_chunks(const world *world, world_map *map, GError **error)
{
    const scene *scene = world->scene;
    if (!scene)
        return terrain_read(&world->terrain, &(chunk_sink){world->terrain.palette, EVERYWHERE, world_map_add, map},
                            error);
    for (int i = 0; i < scene->chunks_across * (scene->size.z / CHUNK_SIDE); i++)
        if (scene->chunks[i].cells)
            world_map_add(&scene->chunks[i], map, NULL);
    return true;
}

static json_t *map(const world *world, const json_t *arguments, GError **error)
{
    const world_index *world_index = world->world_index;
    box shown = box_overlap(world_index->bounds, box_from_json(json_object_get(arguments, "box")));
    if (box_is_empty(shown))
        return fail_null(error, ERROR_INPUT, "That part of the world is empty.");
    gint64 cut = json_get_integer(arguments, "cut", world->terrain.usual_cut);
    shown.low.y = world_index->bounds.low.y;
    shown.high.y = (int)CLAMP(cut, shown.low.y, world_index->bounds.high.y + EYE_HEIGHT);
    g_autoptr(world_map) drawn = world_map_new(shown, world->terrain.palette);
    if (!draw_chunks(world, drawn, error))
        return NULL;
    json_t *answer = world_map_to_json(drawn);
    json_object_update_new(answer, json_pack("{s:o, s:I, s:o}", "bounds", box_to_json(world_index->bounds), "places",
                                             (json_int_t)world_index->place_count, "blocks", block_table(world)));
    return answer;
}

json_t *world_call(source *source, const char *name, const json_t *arguments, GError **error)
{
    const world *world = (struct world *)source;
    if (g_str_equal(name, "footprint"))
        return footprint(world->world_index);
    if (g_str_equal(name, "map"))
        return map(world, arguments, error);
    if (g_str_equal(name, "view") && world->scene)
        return view(world, arguments, error);
    if (g_str_equal(name, "places") && world->scene)
        return json_pack("{s:o}", "places",
                         json_bytes(world->world_index->places->data, world->world_index->places->len * sizeof(place)));
    return NULL;
}
