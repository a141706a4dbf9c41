/* From the sources that were given to worlds. measuring.c goes on from there. */
#include "analyses/worlds/sites.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

/* The authors' tables have no header. */
static const char *const PUBLISHED_COLUMNS[PLACE_COLUMNS] = {
    "column_1", "column_2",  "column_3",  "column_4",  "column_5",  "column_20", "column_7",  "column_9",
    "column_8", "column_18", "column_19", "column_15", "column_10", "column_11", "column_14", "column_16"};

static bool is_of_kind(const subject *subject, const char *kind)
{
    return g_str_equal(json_get_text(subject->about->json, "kind", ""), kind);
}

/* A worker cannot ask a generator that runs elsewhere, so its one row goes into the world's bundle. */
static bool add_program_row(bundle *files, sampler *sampler, const subject *subject, const settings *chosen,
                            const char *stage, GError **error)
{
    json_t *inputs = json_pack("[O]", json_object_get(files->options, "row"));
    for (size_t i = 0; i < subject->about->parameter_count; i++)
        json_array_append_new(inputs, json_real(chosen->values[i]));
    json_auto_t *wanted = json_pack("{s:o, s:s*}", "inputs", inputs, "stage", stage);
    json_t *row = sampler->call(sampler, subject, &(source_request){CALL_PROGRAM_ROW, wanted}, error);
    return row && json_object_set_new(files->options, "given", row) == 0;
}

static bundle *wrap(sampler *sampler, const subject *subject, const json_t *options, const char *stage, GError **error)
{
    settings chosen;
    if (!settings_from_json(subject->about, json_object_get(options, "set"), &chosen, NULL, error))
        return NULL;
    g_autoptr(bundle) member = bundle_copy(subject->files);
    if (stage)
        json_object_set_new(member->options, "stage", json_string(stage));
    g_autoptr(bundle) files = bundle_new();
    bundle_add_member(files, bundle_seal(member));
    gint64 row = json_get_integer(options, subject->about->rows > 0 ? "level" : "seed", 1);
    json_object_update_new(files->options, json_pack("{s:s, s:I}", "kind", "world", "row", (json_int_t)row));
    json_copy_member(files->options, options, "set");
    if (sampler && json_object_get(subject->about->json, "program") &&
        !add_program_row(files, sampler, subject, &chosen, stage, error))
        return NULL;
    return g_steal_pointer(&files);
}

bundle *world_bundle(sampler *sampler, const subject *subject, const json_t *options, const char *stage, GError **error)
{
    const json_t *items = json_object_get(subject->about->json, "items");
    const char *content = json_get_text(subject->about->json, "content", "");
    size_t level = (size_t)json_get_integer(options, "level", 1);
    bool is_world = is_of_kind(subject, "world");
    if (!is_world && !g_str_equal(content, "grid") && !g_str_equal(content, "voxels"))
        return fail_null(error, ERROR_INPUT, "%s holds neither voxels nor grids, so it has no places to stand.",
                         subject->name);
    if (items && level > json_array_size(items))
        return fail_null(error, ERROR_INPUT, "%s has no level %zu. Its last is %zu.", subject->name, level,
                         json_array_size(items));
    bundle *files = is_world ? bundle_copy(subject->files) : wrap(sampler, subject, options, stage, error);
    if (!files)
        return NULL;
    if (is_world && json_array_size(items) > 1)
        json_object_set(files->options, "item", json_object_get(json_array_get(items, level - 1), "name"));
    if (json_object_size(json_object_get(options, "blocks")) > 0)
        json_copy_member(files->options, options, "blocks");
    return bundle_seal(files);
}

static void free_site(void *data)
{
    site *site = data;
    g_free(site->name);
    g_clear_pointer(&site->files, bundle_unref);
    g_clear_pointer(&site->places, g_array_unref);
    g_clear_pointer(&site->chosen, g_array_unref);
    g_clear_pointer(&site->measured, table_free);
    g_free(site);
}

static bool has_columns(const subject *subject, const char *const *names)
{
    for (size_t i = 0; i < PLACE_COLUMNS; i++)
        if (description_find_metric(subject->about, names ? names[i] : PLACE_METRICS[i].name, NULL) < 0)
            return false;
    return true;
}

static bool add_site(GPtrArray *sites, const study *study, const subject *subject, const char *stage, GError **error)
{
    site *added = g_new0(site, 1);
    g_ptr_array_add(sites, added);
    added->subject = subject;
    added->name = stage ? g_strdup_printf("%s: %s", subject->name, stage) : g_strdup(subject->name);
    if (!is_of_kind(subject, "table")) {
        added->files = world_bundle(study->sampler, subject, study->options, stage, error);
        return added->files != NULL;
    }
    added->columns = has_columns(subject, PUBLISHED_COLUMNS) ? PUBLISHED_COLUMNS : NULL;
    return has_columns(subject, added->columns) ||
           fail(error, ERROR_INPUT,
                "%s is not a table of isovists: it has neither the columns that \"isovists\" writes, nor the twenty "
                "of the published tables.",
                subject->name);
}

static bool add_stages(GPtrArray *sites, const study *study, const subject *subject, const json_t *wanted,
                       GError **error)
{
    const json_t *stages = json_object_get(subject->about->json, "stages");
    if (json_array_size(stages) == 0)
        return fail(error, ERROR_INPUT, "%s has no stages.", subject->name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(stages); i++)
        if (json_is_string(json_array_get(stages, i)))
            g_ptr_array_add(names, (char *)json_string_value(json_array_get(stages, i)));
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const char *name = json_string_value(json_array_get(wanted, i));
        int found = names_require(name ? name : "", names, "stage", error);
        if (found < 0 || !add_site(sites, study, subject, names->pdata[found], error))
            return false;
    }
    return true;
}

const char *site_origin(const site *site)
{
    return site->columns ? "published" : "rangefinder";
}

GPtrArray *sites_list(const study *study, const json_t *usual_stages, GError **error)
{
    g_autoptr(GPtrArray) sites = g_ptr_array_new_with_free_func(free_site);
    const json_t *stages = json_object_get(study->options, "stages");
    if (json_array_size(stages) == 0 && study->subject_count == 1)
        stages = usual_stages;
    for (size_t i = 0; i < study->subject_count; i++)
        if (!(json_array_size(stages) > 0 ? add_stages(sites, study, study->subjects[i], stages, error)
                                          : add_site(sites, study, study->subjects[i], NULL, error)))
            return NULL;
    if (sites->len > MAX_SUBJECTS)
        return fail_null(error, ERROR_TOO_LARGE, "That is %u worlds, and the most is %d.", sites->len, MAX_SUBJECTS);
    for (guint i = 1; i < sites->len; i++)
        if (!g_str_equal(site_origin(sites->pdata[i]), site_origin(sites->pdata[0])))
            return fail_null(error, ERROR_INPUT,
                             "The published isovist tables were measured with other rays than Rangefinder's, so %s "
                             "and %s cannot share one analysis.",
                             ((site *)sites->pdata[0])->name, ((site *)sites->pdata[i])->name);
    selection selection;
    if (!selection_of(study, &selection, error))
        return NULL;
    if (selection.fraction < 1)
        study_remark(study, "Only a random %.3g%% of the places were measured.", 100 * selection.fraction);
    return g_steal_pointer(&sites);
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
    *selection = (struct selection){box_around((box){one, one}, (box){other, other}),
                                    (uint32_t)json_get_integer(study->options, "seed", 1),
                                    json_get_number(study->options, "fraction", 1)};
    return true;
}
