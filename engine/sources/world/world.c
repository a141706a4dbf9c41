#include "sources/world/world.h"

#include "base/error.h"
#include "base/random.h"
#include "model/batch.h"
#include "voxel/beam.h"

enum { PICTURE_REACH = 14, PICTURE_DEPTH = 8, MOST_UNKNOWN_LISTED = 8 };

static const char NOWHERE_TO_STAND[] =
    "There is nowhere to stand: no block that can be stood on has two free cells above";

/* A row's isovist is measured only if more than its position is wanted. */
typedef struct viewpoint {
    place head;
    bool is_measured;
    double values[ISOVIST_METRICS];
} viewpoint;

static bool load(world *world, int radius, json_t *notes, GError **error)
{
    g_autoptr(world_index) loaded = world_index_take(&world->terrain, radius, notes, error);
    if (!loaded)
        return false;
    const json_t *options = world->terrain.files->options;
    if (loaded->place_count == 0)
        return fail(error, ERROR_INPUT, "%s it%s%s.", NOWHERE_TO_STAND,
                    json_object_get(options, "area") ? ", in the chosen area" : "",
                    json_get_number(options, "fraction", 1) < 1 ? ", or the fraction picked none" : "");
    world->scene = scene_new(loaded->chunks, world->terrain.palette, error);
    if (!world->scene)
        return false;
    world->observer = observer_new(world->scene, radius);
    g_clear_pointer(&world->world_index, world_index_free);
    world->world_index = g_steal_pointer(&loaded);
    return true;
}

/* Its places are shuffled, so that the first rows are a fair sample of the world, not one end of it. */
static bool load_as_plain_source(world *world, GError **error)
{
    if (!load(world, MAX_RADIUS, NULL, error))
        return false;
    rng random = rng_new(0, 0);
    rng_shuffle(&random, world->world_index->places->data, world->world_index->places->len, sizeof(place));
    return true;
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    world *world = (struct world *)source;
    static GError *problem;
    if (!world->scene && (problem || !load_as_plain_source(world, &problem)))
        rf_fail(sample, "%s", problem->message);
    viewpoint *made = arena_new0(&sample->arena, viewpoint, 1);
    made->head = g_array_index(world->world_index->places, place, sample->seed.number - 1);
    return (content){&OTHER_CONTENT, made};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    viewpoint *point = (viewpoint *)content.data;
    if (metric < PLACE_AXES)
        return (int[]){point->head.x, point->head.y, point->head.z}[metric];
    if (!point->is_measured)
        observer_measure(((world *)source)->observer, point->head, point->values);
    point->is_measured = true;
    return point->values[metric - PLACE_AXES];
}

/* Cut away above the head, so that a place indoors shows too. */
static json_t *draw(source *source, rf_sample *sample, content content)
{
    place head = ((const viewpoint *)content.data)->head;
    box around = box_grown((box){head, head}, PICTURE_REACH);
    around.low.y = head.y - PICTURE_DEPTH;
    around.high.y = head.y;
    return world_picture((world *)source, head, around);
}

static const source_methods METHODS = {.make = make, .measure = measure, .draw = draw, .call = world_call};

static void note_unknown_blocks(const world *world)
{
    const palette *palette = world->terrain.palette;
    g_autoptr(GString) names = g_string_new("");
    size_t unknown = 0;
    for (guint kind = 0; kind < palette->kinds->len; kind++) {
        bool is_guess = !palette_at(palette, kind)->is_known && palette->traits[kind] == BLOCK_STANDABLE;
        if (is_guess && world->world_index->counts[kind] > 0 && unknown++ < MOST_UNKNOWN_LISTED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", palette_at(palette, kind)->name);
    }
    if (unknown > MOST_UNKNOWN_LISTED)
        g_string_append_printf(names, " and %zu more", unknown - MOST_UNKNOWN_LISTED);
    if (unknown > 0)
        description_add_note(world->source.description,
                             "These blocks are unknown, and count as solid: %s. The option \"blocks\" changes that.",
                             names->str);
}

static bool begin_terrain(terrain *terrain, const bundle *files, const saved_world *saved, GError **error)
{
    *terrain = (struct terrain){files, palette_new(json_object_get(files->options, "blocks"), error), saved,
                                .usual_cut = WORLD_EDGE};
    return terrain->palette != NULL;
}

/* The first that can be read stays as the source's own. One that cannot is reported, and the rest load. */
static bool count_worlds(world *world, const bundle *files, const GPtrArray *saved, GError **error)
{
    json_t *description = world->source.description;
    json_auto_t *items = json_array();
    g_autoptr(GError) first_problem = NULL;
    for (guint i = 0; i < saved->len; i++) {
        terrain terrain;
        if (!begin_terrain(&terrain, files, saved->pdata[i], error))
            return false;
        g_autoptr(palette) palette = terrain.palette;
        g_autoptr(GError) problem = NULL;
        g_autoptr(world_index) counted = world_index_take(&terrain, 0, json_object_get(description, "notes"), &problem);
        if (counted)
            json_array_append_new(items, world_index_to_item(counted, palette, terrain.saved->name));
        else
            description_add_note(description, "%s", problem->message);
        if (counted && !world->world_index) {
            world->terrain = terrain;
            world->terrain.palette = g_steal_pointer(&palette);
            world->world_index = g_steal_pointer(&counted);
        }
        if (!first_problem)
            first_problem = g_steal_pointer(&problem);
    }
    json_object_set(description, "items", items);
    if (json_array_size(items) > 1)
        description_add_note(description,
                             "There are %zu worlds here. %s is measured, unless \"level\" chooses another.",
                             json_array_size(items), world->terrain.saved->name);
    return world->world_index || fail(error, error_kind_of(first_problem), "%s", first_problem->message);
}

static const saved_world *find_item(const GPtrArray *saved, const char *name, GError **error)
{
    for (guint i = 0; i < saved->len; i++)
        if (!name || g_str_equal(((const saved_world *)saved->pdata[i])->name, name))
            return saved->pdata[i];
    return fail_null(error, ERROR_INPUT, "There is no world called %s here.", name);
}

static bool read_world(world *world, const bundle *files, GError **error)
{
    json_t *notes = json_object_get(world->source.description, "notes");
    const char *item = json_get_text(files->options, "item", NULL);
    int radius = (int)CLAMP(json_get_integer(files->options, "radius", 0), 0, MAX_RADIUS);
    if (files->members->len > 0) {
        if (!begin_terrain(&world->terrain, files, NULL, error) || !terrain_make(&world->terrain, notes, error))
            return false;
    } else {
        const GPtrArray *saved = minecraft_list(files, error);
        if (saved && !item && radius == 0)
            return count_worlds(world, files, saved, error);
        const saved_world *chosen = saved ? find_item(saved, item, error) : NULL;
        if (!chosen || !begin_terrain(&world->terrain, files, chosen, error))
            return false;
    }
    if (radius > 0)
        return load(world, radius, notes, error);
    world->world_index = world_index_take(&world->terrain, 0, notes, error);
    return world->world_index != NULL;
}

static source *open_world(bundle *files, GError **error)
{
    world *opened = g_new0(world, 1);
    source *source = &opened->source;
    source_init(source, &METHODS, "place");
    if (!read_world(opened, files, error))
        return NULL;
    note_unknown_blocks(opened);
    for (size_t i = 0; i < PLACE_COLUMNS; i++)
        description_add_metric(source->description, &PLACE_METRICS[i]);
    if (opened->world_index->place_count == 0)
        description_add_note(source->description, "%s it.", NOWHERE_TO_STAND);
    /* No rows would mean a generator. The one row of an empty world fails, and says why. */
    json_object_set_new(source->description, "rows",
                        json_integer((json_int_t)CLAMP(opened->world_index->place_count, 1, MAX_ROWS)));
    return source;
}

const source_kind WORLD_KIND = {"world", minecraft_claims, open_world};
