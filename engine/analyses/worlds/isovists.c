/* isovists: what can be seen and reached from every place in a world. */
#include "analyses/metric_report.h"
#include "analyses/worlds/space.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/distribution.h"

static const option OPTIONS[] = {ISOVIST_OPTIONS, {NULL}};

static bool check(const study *study, GError **error)
{
    g_autoptr(GPtrArray) worlds = worlds_list(study, NULL, error);
    g_auto(space) space = {0};
    return worlds && space_plan(&space, study, worlds, error);
}

/* A world picks its own places, so that they need not be listed. */
static bool open_world(study_world *world, const study *study, GError **error)
{
    selection selection;
    if (!selection_of(study, &selection, error))
        return false;
    if (world->files) {
        json_auto_t *picking = selection.fraction < 1 ? json_pack("{s:f, s:i}", "fraction", selection.fraction, "seed",
                                                                  (int)selection.seed)
                                                      : json_object();
        return study_world_open(world, study, picking, 0, error);
    }
    if (!study_world_list_places(world, study, error))
        return false;
    world->chosen = g_array_new(false, false, sizeof(guint));
    for (guint row = 0; row < world->places->len; row++)
        if (selection_holds(&selection, study_world_place(world, row)))
            g_array_append_val(world->chosen, row);
    return true;
}

static distribution *distribution_of(spool *measured, size_t column)
{
    distribution *found = distribution_new(&PLACE_METRICS[column], spool_rows(measured), 1);
    double values[256];
    for (size_t first = 0, count; first < spool_rows(measured); first += count) {
        count = MIN(G_N_ELEMENTS(values), spool_rows(measured) - first);
        for (size_t i = 0; i < count; i++)
            values[i] = spool_row(measured, first + i)[column];
        distribution_add(found, values, count);
    }
    return found;
}

static json_t *summarise(const study *study, const study_world *world, size_t table_index)
{
    json_t *metrics = json_object();
    for (size_t i = PLACE_AXES; i < PLACE_COLUMNS; i++) {
        g_autoptr(distribution) values = distribution_of(world->measured, i);
        if (!distribution_is_exact(values))
            study_remark(study, "The median, p05 and p95 of %s are approximate: they come from a random subsample.",
                         world->name);
        json_object_set_new(metrics, PLACE_METRICS[i].name, distribution_to_json(values));
    }
    return json_pack("{s:s, s:I, s:I, s:I, s:o}", "name", world->name, "table", (json_int_t)table_index, "samples",
                     (json_int_t)spool_rows(world->measured), "failed", (json_int_t)spool_failed_rows(world->measured),
                     "metrics", metrics);
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(GPtrArray) worlds = worlds_list(study, NULL, error);
    g_auto(space) space = {0};
    if (!worlds || !space_plan(&space, study, worlds, error))
        return NULL;
    size_t tables = 0;
    for (guint i = 0; i < worlds->len; i++) {
        if (!open_world(worlds->pdata[i], study, error))
            return NULL;
        tables += ((study_world *)worlds->pdata[i])->files != NULL;
    }
    if (!worlds_measure(worlds, study, TABLE_SHOWN, error))
        return NULL;
    /* The isovists are worth having even where they are too few, or too alike, for components. */
    g_autoptr(GError) unfitted = NULL;
    if (!space_fit(&space, worlds, &unfitted))
        study_remark(study, "There are no principal components. %s", unfitted->message);

    json_auto_t *summaries = json_array();
    for (guint i = 0; i < worlds->len; i++) {
        if (!space_show_places(&space, worlds->pdata[i], study, error))
            return NULL;
        json_array_append_new(summaries, summarise(study, worlds->pdata[i], tables++));
    }
    if (!worlds_check(worlds, error))
        return NULL;
    json_t *result = json_pack("{s:O, s:o}", "worlds", summaries, "pca", space_to_json(&space, study, worlds));
    for (const char *const *key = (const char *const[]){"samples", "failed", "metrics", NULL}; *key; key++)
        json_copy_member(result, json_array_get(summaries, 0), *key);
    return result;
}

static void print(const json_t *result, GString *text)
{
    size_t index;
    json_t *world;
    json_array_foreach(json_object_get(result, "worlds"), index, world) {
        g_string_append_printf(text, "%s%s: %s places\n\n", index ? "\n" : "", json_get_text(world, "name", ""),
                               count_text((guint64)json_get_integer(world, "samples", 0)).text);
        metric_report_print(json_object_get(world, "metrics"), text);
    }
    space_print(json_object_get(result, "pca"), text);
}

const analysis ISOVISTS_ANALYSIS = {
    .name = "isovists",
    .summary = "Measure what can be seen and reached from every place in a world.",
    .reading = "Each place where a player can stand is coloured by what can be seen from it, and places that are near "
               "each other in the plot feel alike.",
    .min_sources = 1,
    .max_sources = MAX_SOURCES,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
