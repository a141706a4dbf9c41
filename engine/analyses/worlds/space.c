#include "analyses/worlds/space.h"

#include "analyses/printing.h"
#include "base/error.h"
#include "base/names.h"
#include "stats/summary.h"

static const metric COMPONENTS[SPACE_COMPONENTS] = {
    {"pc1", "The first principal component.", NAN, NAN, true},
    {"pc2", "The second principal component.", NAN, NAN, true},
    {"pc3", "The third principal component.", NAN, NAN, true},
};

const metric *space_dimension(size_t index)
{
    return index < ISOVIST_METRICS ? &PLACE_METRICS[PLACE_AXES + index] : &COMPONENTS[index - ISOVIST_METRICS];
}

static int find_among_first(size_t count, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(names, (char *)space_dimension(i)->name);
    return names_require(name, names, "metric", error);
}

int space_find_dimension(const char *name, GError **error)
{
    return find_among_first(SPACE_DIMENSIONS, name, error);
}

static bool has_worlds(const GPtrArray *worlds)
{
    for (guint i = 0; i < worlds->len; i++)
        if (((const study_world *)worlds->pdata[i])->files)
            return true;
    return false;
}

static bool take_saved(space *space, const json_t *saved, const study *study, const GPtrArray *worlds, GError **error)
{
    if (json_object_get(saved, "pca"))
        saved = json_object_get(saved, "pca");
    space->pca = pca_from_json(saved, error);
    if (!space->pca)
        return false;
    const char *origin = study_world_origin(worlds->pdata[0]);
    if (!g_str_equal(json_get_text(saved, "origin", "rangefinder"), origin))
        return fail(error, ERROR_INPUT,
                    "The published isovist tables were measured with other rays than Rangefinder's, so components "
                    "that were fitted to one cannot be used for the other.");
    gint64 radius = json_get_integer(study->options, "radius", 0);
    return !has_worlds(worlds) || json_get_integer(saved, "radius", radius) == radius ||
           fail(error, ERROR_INPUT, "Those components were fitted at a radius of %ld, and this one is %ld.",
                json_get_integer(saved, "radius", 0), radius);
}

bool space_plan(space *space, const study *study, const GPtrArray *worlds, GError **error)
{
    const json_t *saved = json_object_get(study->options, "pca");
    if (saved && !take_saved(space, saved, study, worlds, error))
        return false;
    const json_t *names = space->pca ? space->pca->names : json_object_get(study->options, "metrics");
    size_t count = json_array_size(names) > 0 ? json_array_size(names) : ISOVIST_METRICS;
    space->metrics = json_array();
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        int found = name ? find_among_first(ISOVIST_METRICS, name, error) : (int)i;
        if (found < 0)
            return false;
        if (used & 1U << found)
            return fail(error, ERROR_USAGE, "The metric \"%s\" is named twice.", name);
        used |= 1U << found;
        space->positions[i] = (size_t)found;
        json_array_append_new(space->metrics, json_string(space_dimension((size_t)found)->name));
    }
    return true;
}

static void gather(const space *space, const double row[PLACE_COLUMNS], double values[ISOVIST_METRICS])
{
    for (size_t i = 0, count = json_array_size(space->metrics); i < count; i++)
        values[i] = row[PLACE_AXES + space->positions[i]];
}

bool space_fit(space *space, const GPtrArray *worlds, GError **error)
{
    summary pooled[ISOVIST_METRICS] = {0};
    g_autoptr(pca_fit) fit = pca_fit_new(space->metrics);
    for (guint i = 0; i < worlds->len; i++) {
        spool *measured = ((const study_world *)worlds->pdata[i])->measured;
        for (size_t number = 0; number < spool_rows(measured); number++) {
            const double *row = spool_row(measured, number);
            for (size_t metric = 0; metric < ISOVIST_METRICS; metric++)
                summary_add(&pooled[metric], &row[PLACE_AXES + metric], 1);
            double values[ISOVIST_METRICS];
            gather(space, row, values);
            pca_fit_add_row(fit, values);
        }
    }
    for (size_t i = 0; i < SPACE_DIMENSIONS; i++) {
        double deviation = i < ISOVIST_METRICS ? summary_deviation(&pooled[i]) : 1;
        space->units[i] = deviation > 0 ? deviation : 1;
    }
    if (!space->pca)
        space->pca = pca_finish(fit, error);
    return space->pca != NULL;
}

void space_locate(const space *space, const double row[PLACE_COLUMNS], double point[SPACE_DIMENSIONS])
{
    for (size_t i = 0; i < ISOVIST_METRICS; i++)
        point[i] = row[PLACE_AXES + i];
    double values[ISOVIST_METRICS];
    gather(space, row, values);
    for (size_t i = 0; i < SPACE_COMPONENTS; i++)
        point[ISOVIST_METRICS + i] = space->pca ? pca_project(space->pca, values, i) : NAN;
}

json_t *space_to_json(const space *space, const study *study, const GPtrArray *worlds)
{
    if (!space->pca)
        return json_null();
    json_t *json = pca_to_json(space->pca);
    json_object_set_new(json, "origin", json_string(study_world_origin(worlds->pdata[0])));
    if (has_worlds(worlds))
        json_copy_member(json, study->options, "radius");
    return json;
}

void space_print(const json_t *pca, GString *text)
{
    if (json_is_object(pca))
        print_loadings(g_string_append_c(text, '\n'), pca,
                       (const char *const[]){"loadings", "pc1", "pc2", "pc3", NULL});
}

typedef struct located {
    const space *space;
    spool *measured;
} located;

static void write_place(size_t number, double *values, void *context)
{
    const located *places = context;
    const double *row = spool_row(places->measured, number);
    for (size_t axis = 0; axis < PLACE_AXES; axis++)
        values[axis] = row[axis];
    space_locate(places->space, row, values + PLACE_AXES);
}

bool space_show_places(const space *space, const study_world *world, const study *study, GError **error)
{
    metric columns[PLACE_AXES + SPACE_DIMENSIONS];
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = i < PLACE_AXES ? PLACE_METRICS[i] : *space_dimension(i - PLACE_AXES);
    computed_table places = {world->name,
                             world->source,
                             columns,
                             G_N_ELEMENTS(columns),
                             spool_rows(world->measured),
                             write_place,
                             &(located){space, world->measured}};
    return study->sampler->show(study->sampler, &places, error);
}

void space_clear(space *space)
{
    json_decref(space->metrics);
    g_clear_pointer(&space->pca, pca_free);
}
