/* Opening worlds, and getting their places and isovists. */
#include "analyses/worlds/worlds.h"
#include "base/error.h"
#include "base/text.h"

static const double CALL_SECONDS = 120;

static json_t *ask(const study *study, const study_source *source, const char *call, GError **error)
{
    return study->sampler->call(study->sampler, source, &(source_request){call, .timeout = CALL_SECONDS}, error);
}

static gint64 chunk_at(const json_t *chunks, size_t index)
{
    return (gint64)((guint64)json_integer_value(json_array_get(chunks, index)) << 32 |
                    (guint32)json_integer_value(json_array_get(chunks, index + 1)));
}

static json_t *chunks_in_both(const json_t *one, const json_t *other)
{
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t i = 0; i + 1 < json_array_size(other); i += 2)
        g_hash_table_add(others, g_memdup2(&(gint64){chunk_at(other, i)}, sizeof(gint64)));
    json_t *both = json_array();
    for (size_t i = 0; i + 1 < json_array_size(one); i += 2)
        if (g_hash_table_contains(others, &(gint64){chunk_at(one, i)})) {
            json_array_append(both, json_array_get(one, i));
            json_array_append(both, json_array_get(one, i + 1));
        }
    return both;
}

static box ground_of(const json_t *footprint)
{
    box ground = box_from_json(json_object_get(footprint, "box"));
    ground.low.y = ground.high.y = 0;
    return ground;
}

json_t *worlds_common_ground(const study *study, const GPtrArray *worlds, GError **error)
{
    json_auto_t *chunks = NULL;
    box common = EVERYWHERE;
    size_t most_chunks = 0;
    for (guint i = 0; i < worlds->len; i++) {
        const study_world *world = worlds->pdata[i];
        if (!world->files)
            continue;
        const study_source *counted = study->sampler->open(study->sampler, world->source->name, world->files, error);
        json_auto_t *footprint = counted ? ask(study, counted, "footprint", error) : NULL;
        if (!footprint)
            return NULL;
        box own = ground_of(footprint);
        most_chunks = MAX(most_chunks, json_array_size(json_object_get(footprint, "chunks")) / 2);
        json_auto_t *before = chunks;
        chunks = chunks_in_both(before ? before : json_object_get(footprint, "chunks"),
                                json_object_get(footprint, "chunks"));
        if (json_array_size(chunks) == 0 || box_is_empty(box_overlap(common, own)))
            return fail_null(error, ERROR_INPUT,
                             "The worlds do not overlap. %s lies at x %d to %d and z %d to %d, and has no finished "
                             "chunk in common with what came before it, at x %d to %d and z %d to %d.",
                             world->name, own.low.x, own.high.x, own.low.z, own.high.z, common.low.x, common.high.x,
                             common.low.z, common.high.z);
        common = box_overlap(common, own);
    }
    if (json_array_size(chunks) / 2 < most_chunks)
        study_remark(study, "The worlds were cropped to the %zu chunks that all of them have. The largest has %zu.",
                     json_array_size(chunks) / 2, most_chunks);
    return json_pack("{s:o, s:O*}", "box", box_to_json(common), "chunks", chunks);
}

bool study_world_open(study_world *world, const study *study, json_t *more_options, int margin, GError **error)
{
    selection selection;
    if (!world->files)
        return true;
    if (!selection_of(study, &selection, error))
        return false;
    g_autoptr(bundle) files = bundle_copy(world->files);
    json_object_update(files->options, more_options);
    json_copy_member(files->options, study->options, "radius");
    if (json_object_get(study->options, "area") || json_object_get(study->options, "heights"))
        json_object_set_new(files->options, "area", box_to_json(box_grown(selection.area, margin)));
    world->source = study->sampler->open(study->sampler, world->name, bundle_seal(files), error);
    return world->source != NULL;
}

static size_t rows_to_measure(const study_world *world)
{
    return world->chosen ? world->chosen->len : world->source->about->rows;
}

static batch *batch_of(const study_world *world, size_t columns, GError **error)
{
    description *about = world->source->about;
    g_autoptr(batch) rows = batch_new(about, 1);
    for (size_t i = 0; i < columns; i++) {
        int position =
            description_find_metric(about, world->columns ? world->columns[i] : PLACE_METRICS[i].name, error);
        if (position < 0)
            return NULL;
        batch_add_metric(rows, (size_t)position);
    }
    settings none = {0};
    if (rows_to_measure(world) == about->rows) {
        batch_add_point(rows, none.values);
        rows->rows = about->rows;
    } else {
        for (guint i = 0; i < world->chosen->len; i++)
            batch_add_row(rows, seed_of_number(g_array_index(world->chosen, guint, i) + 1), none.values);
    }
    return g_steal_pointer(&rows);
}

static bool add_places(table *positions, void *context, GError **error)
{
    study_world *world = context;
    for (size_t row = 0; row < positions->rows; row++) {
        int at[PLACE_AXES];
        for (size_t axis = 0; axis < PLACE_AXES; axis++) {
            double value = table_metric(positions, axis)[row];
            if (!(fabs(value) < WORLD_EDGE))
                return fail(error, ERROR_INPUT, "Row %zu of %s has no position.", positions->first_row + row + 1,
                            world->name);
            at[axis] = (int)floor(value);
        }
        g_array_append_vals(world->places, &(place){at[0], at[1], at[2]}, 1);
    }
    return true;
}

static bool list_from_table(study_world *world, const study *study, GError **error)
{
    g_autoptr(batch) rows = batch_of(world, PLACE_AXES, error);
    return rows && study->sampler->stream(study->sampler, world->source, rows, TABLE_WORKING, add_places, world, error);
}

bool study_world_list_places(study_world *world, const study *study, GError **error)
{
    world->places = g_array_new(false, false, sizeof(place));
    if (!world->files)
        return list_from_table(world, study, error);
    json_auto_t *answer = ask(study, world->source, "places", error);
    if (!answer)
        return false;
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(json_get_text(answer, "places", ""), &size);
    g_array_append_vals(world->places, bytes, (guint)(size / sizeof(place)));
    /* The answer is from a process that may have run users' code. */
    bool is_sound = world->places->len == world->source->about->rows;
    for (guint row = 0; is_sound && row < world->places->len; row++)
        is_sound = box_holds(EVERYWHERE, study_world_place(world, row));
    return is_sound || fail(error, ERROR_INPUT, "%s gave a list of places that is not its own.", world->name);
}

bool worlds_measure(const GPtrArray *worlds, const study *study, table_use use, GError **error)
{
    size_t total = 0;
    for (guint i = 0; i < worlds->len; i++) {
        const study_world *world = worlds->pdata[i];
        if (rows_to_measure(world) == 0)
            return fail(error, ERROR_INPUT, "No place in %s is within the chosen area and fraction.", world->name);
        total += rows_to_measure(world);
    }
    if (total > WORLDS_MAX_PLACES)
        return fail(error, ERROR_TOO_LARGE, "That is %s places, and the most is %s. Choose an area or a fraction.",
                    count_text(total).text, count_text(WORLDS_MAX_PLACES).text);
    study->sampler->expect(study->sampler, total);
    for (guint i = 0; i < worlds->len; i++) {
        study_world *world = worlds->pdata[i];
        g_autoptr(batch) rows = batch_of(world, PLACE_COLUMNS, error);
        world->measured = rows ? spool_new(rows->rows, error) : NULL;
        if (!world->measured ||
            !study->sampler->stream(study->sampler, world->source, rows, world->files ? use : TABLE_WORKING, spool_add,
                                    world->measured, error))
            return false;
    }
    return true;
}

bool worlds_check(const GPtrArray *worlds, GError **error)
{
    for (guint i = 0; i < worlds->len; i++)
        if (!spool_check(((const study_world *)worlds->pdata[i])->measured, error))
            return false;
    return true;
}
