/* From the sources that were given to worlds. measurement.c goes on from there. */
#include "analyses/worlds/worlds.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "content/content.h"

/* The authors' tables have no header. */
static const char *const PUBLISHED_COLUMNS[PLACE_COLUMNS] = {
    "column_1", "column_2",  "column_3",  "column_4",  "column_5",  "column_20", "column_7",  "column_9",
    "column_8", "column_18", "column_19", "column_15", "column_10", "column_11", "column_14", "column_16"};

static bool is_of_kind(const study_source *source, const char *kind)
{
    return g_str_equal(json_get_text(source->about->json, "kind", ""), kind);
}

/* A worker cannot ask a generator that runs elsewhere, so its one row goes into the world's bundle. */
static bool add_program_row(bundle *files, sampler *sampler, const study_source *source, const settings *chosen,
                            const char *stage, GError **error)
{
    json_t *inputs = json_pack("[O]", json_object_get(files->options, "row"));
    for (size_t i = 0; i < source->about->parameter_count; i++)
        json_array_append_new(inputs, json_real(chosen->values[i]));
    json_auto_t *wanted = json_pack("{s:o, s:s*}", "inputs", inputs, "stage", stage);
    json_t *row = sampler->call(sampler, source, &(source_request){CALL_PROGRAM_ROW, wanted}, error);
    return row && json_object_set_new(files->options, "given", row) == 0;
}

static bundle *wrap(sampler *sampler, const study_source *source, const json_t *options, const char *stage,
                    GError **error)
{
    settings chosen;
    if (!settings_from_json(source->about, json_object_get(options, "set"), &chosen, NULL, error))
        return NULL;
    g_autoptr(bundle) member = bundle_copy(source->files);
    if (stage)
        json_object_set_new(member->options, "stage", json_string(stage));
    g_autoptr(bundle) files = bundle_new();
    bundle_add_member(files, bundle_seal(member));
    typed_seed row = seed_get(options, source->about->rows > 0 ? "level" : "seed");
    json_object_update_new(files->options, json_pack("{s:s, s:o}", "kind", "world", "row", seed_to_json(&row)));
    json_copy_member(files->options, options, "set");
    if (sampler && json_object_get(source->about->json, "program") &&
        !add_program_row(files, sampler, source, &chosen, stage, error))
        return NULL;
    return g_steal_pointer(&files);
}

bundle *world_bundle(sampler *sampler, const study_source *source, const json_t *options, const char *stage,
                     GError **error)
{
    const json_t *items = json_object_get(source->about->json, "items");
    size_t level = (size_t)json_get_integer(options, "level", 1);
    bool is_world = is_of_kind(source, "world");
    if (!is_world && !content_kind_of(source->about)->to_blocks)
        return fail_null(error, ERROR_INPUT, "%s holds neither voxels nor grids, so it has no places to stand.",
                         source->name);
    if (items && level > json_array_size(items))
        return fail_null(error, ERROR_INPUT, "%s has no level %zu. Its last is %zu.", source->name, level,
                         json_array_size(items));
    bundle *files = is_world ? bundle_copy(source->files) : wrap(sampler, source, options, stage, error);
    if (!files)
        return NULL;
    if (is_world && json_array_size(items) > 1)
        json_object_set(files->options, "item", json_object_get(json_array_get(items, level - 1), "name"));
    if (json_object_size(json_object_get(options, "blocks")) > 0)
        json_copy_member(files->options, options, "blocks");
    return bundle_seal(files);
}

static void free_world(void *data)
{
    study_world *world = data;
    g_free(world->name);
    g_clear_pointer(&world->files, bundle_unref);
    g_clear_pointer(&world->places, g_array_unref);
    g_clear_pointer(&world->chosen, g_array_unref);
    g_clear_pointer(&world->measured, spool_free);
    g_free(world);
}

static bool has_columns(const study_source *source, const char *const *names)
{
    for (size_t i = 0; i < PLACE_COLUMNS; i++)
        if (description_find_metric(source->about, names ? names[i] : PLACE_METRICS[i].name, NULL) < 0)
            return false;
    return true;
}

static bool add_world(GPtrArray *worlds, const study *study, const study_source *source, const char *stage,
                      GError **error)
{
    study_world *added = g_new0(study_world, 1);
    g_ptr_array_add(worlds, added);
    added->source = source;
    added->name = stage ? g_strdup_printf("%s: %s", source->name, stage) : g_strdup(source->name);
    if (!is_of_kind(source, "table")) {
        added->files = world_bundle(study->sampler, source, study->options, stage, error);
        return added->files != NULL;
    }
    added->columns = has_columns(source, PUBLISHED_COLUMNS) ? PUBLISHED_COLUMNS : NULL;
    return has_columns(source, added->columns) ||
           fail(error, ERROR_INPUT,
                "%s is not a table of isovists: it has neither the columns that \"isovists\" writes, nor the twenty "
                "of the published tables.",
                source->name);
}

static bool add_stages(GPtrArray *worlds, const study *study, const study_source *source, const json_t *wanted,
                       GError **error)
{
    const json_t *stages = json_object_get(source->about->json, "stages");
    if (json_array_size(stages) == 0)
        return fail(error, ERROR_INPUT, "%s has no stages.", source->name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(stages); i++)
        if (json_is_string(json_array_get(stages, i)))
            g_ptr_array_add(names, (char *)json_string_value(json_array_get(stages, i)));
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const char *name = json_string_value(json_array_get(wanted, i));
        int found = names_require(name ? name : "", names, "stage", error);
        if (found < 0 || !add_world(worlds, study, source, names->pdata[found], error))
            return false;
    }
    return true;
}

const char *study_world_origin(const study_world *world)
{
    return world->columns ? "published" : "rangefinder";
}

GPtrArray *worlds_list(const study *study, const json_t *usual_stages, GError **error)
{
    g_autoptr(GPtrArray) worlds = g_ptr_array_new_with_free_func(free_world);
    const json_t *stages = json_object_get(study->options, "stages");
    if (json_array_size(stages) == 0 && study->source_count == 1)
        stages = usual_stages;
    for (size_t i = 0; i < study->source_count; i++)
        if (!(json_array_size(stages) > 0 ? add_stages(worlds, study, study->sources[i], stages, error)
                                          : add_world(worlds, study, study->sources[i], NULL, error)))
            return NULL;
    if (worlds->len > MAX_SOURCES)
        return fail_null(error, ERROR_TOO_LARGE, "That is %u worlds, and the most is %d.", worlds->len, MAX_SOURCES);
    for (guint i = 1; i < worlds->len; i++)
        if (!g_str_equal(study_world_origin(worlds->pdata[i]), study_world_origin(worlds->pdata[0])))
            return fail_null(error, ERROR_INPUT,
                             "The published isovist tables were measured with other rays than Rangefinder's, so %s "
                             "and %s cannot share one analysis.",
                             ((study_world *)worlds->pdata[0])->name, ((study_world *)worlds->pdata[i])->name);
    selection selection;
    if (!selection_of(study, &selection, error))
        return NULL;
    if (selection.fraction < 1)
        study_remark(study, "Only a random %.3g%% of the places were measured.", 100 * selection.fraction);
    return g_steal_pointer(&worlds);
}

/* Leaves the numbers alone if the option is absent. */
static bool read_numbers(const study *study, const char *name, const char *form, int *numbers, guint count,
                         GError **error)
{
    const char *text = json_get_text(study->options, name, NULL);
    if (!text)
        return true;
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_auto(GStrv) words = g_regex_split_simple("[\\s,;]+", trimmed, 0, 0);
    bool is_sound = g_strv_length(words) == count;
    for (guint i = 0; is_sound && i < count; i++) {
        double number = 0;
        is_sound = text_to_number(words[i], &number) && fabs(number) < WORLD_EDGE;
        numbers[i] = is_sound ? (int)floor(number) : 0;
    }
    return is_sound || fail(error, ERROR_USAGE, "\"%s\" must be %s, not \"%s\".", name, form, text);
}

bool selection_of(const study *study, selection *selection, GError **error)
{
    int area[] = {-WORLD_EDGE, -WORLD_EDGE, WORLD_EDGE, WORLD_EDGE};
    int heights[] = {-WORLD_EDGE, WORLD_EDGE};
    if (!read_numbers(study, "area", "two corners, x,z,x,z", area, G_N_ELEMENTS(area), error) ||
        !read_numbers(study, "heights", "two heights, such as 60,90", heights, G_N_ELEMENTS(heights), error))
        return false;
    place one = {area[0], heights[0], area[1]};
    place other = {area[2], heights[1], area[3]};
    *selection =
        (struct selection){box_around((box){one, one}, (box){other, other}),
                           seed_fold(seed_get(study->options, "seed")), json_get_number(study->options, "fraction", 1)};
    return true;
}
