/* suggest: one turn of the map editor's colleague, on a level of a file or on a generator's first sample. */
#include "analyses/analysis.h"
#include "analyses/printing.h"
#include "base/error.h"
#include "colleague/colleague.h"
#include "formats/writers/level_files.h"

static const option OPTIONS[] = {
    {"level", OPTION_INTEGER, "Which of the source's levels, from 1. For a generator, the sample's seed.", "1", 1,
     MAX_SEED},
    EACH_PREFERENCE_OPTION,
    {NULL},
};

static bool has_files(const study *study)
{
    return g_str_equal(json_get_text(study->sources[0]->about->json, "kind", ""), "levels");
}

static json_t *call_on_level(const study *study, const char *name, json_t *rows, GError **error)
{
    json_auto_t *arguments = json_pack("{s:O, s:O*}", "level", json_object_get(study->options, "level"), "rows", rows);
    return study->sampler->call(study->sampler, study->sources[0], &(source_request){name, arguments}, error);
}

static json_t *open_sample(const study *study, GError **error)
{
    const study_source *source = study->sources[0];
    g_autoptr(batch) single = batch_new(source->about, 0);
    settings defaults;
    if (!settings_from_json(source->about, NULL, &defaults, NULL, error))
        return NULL;
    batch_add_row(single, seed_get(study->options, "level"), defaults.values);
    json_auto_t *sample = sampler_fetch(study->sampler, source, single, 0, error);
    if (json_object_get(sample, "error"))
        return fail_null(error, ERROR_INPUT, "The sample failed: %s", json_get_text(sample, "error", ""));
    draft map;
    return sample && draft_from_picture(&map, json_object_get(sample, "picture"), error) ? draft_to_json(&map) : NULL;
}

/* A file that cannot be written is no reason to withhold the suggestion, so the reason stands in its place. */
static json_t *file_with(const study *study, json_t *rows)
{
    g_autoptr(GError) problem = NULL;
    json_t *file = NULL;
    if (has_files(study)) {
        file = call_on_level(study, "write_map", rows, &problem);
    } else {
        json_auto_t *picture = rows_to_picture(rows);
        g_autoptr(GBytes) text = level_write(picture, "txt", &problem);
        file = text ? file_to_answer("map.txt", text) : NULL;
    }
    return file ? file : json_pack("{s:s}", "error", problem->message);
}

static bool check(const study *study, GError **error)
{
    json_auto_t *complete = preferences_complete(study->options, false, error);
    return complete != NULL;
}

static json_t *assumed_ends(const draft *map)
{
    json_t *names = json_array();
    if (map->start.x < 0)
        json_array_append_new(names, json_string("start"));
    if (map->exit.x < 0)
        json_array_append_new(names, json_string("exit"));
    return names;
}

static json_t *run(const study *study, GError **error)
{
    json_auto_t *opened = has_files(study) ? call_on_level(study, "open_map", NULL, error) : open_sample(study, error);
    draft map;
    if (!opened || !draft_from_json(&map, opened, error))
        return NULL;
    json_auto_t *complete = preferences_complete(study->options, json_get_flag(opened, "separate_regions"), error);
    if (!complete)
        return NULL;
    preferences chosen = preferences_from_json(complete);
    g_autoptr(colleague) helper = colleague_new(&chosen);
    colleague_begin(helper, &map, NULL);
    while (colleague_step(helper)) {
    }
    json_t *result = colleague_suggestion(helper);
    json_object_update_new(result, json_pack("{s:O, s:O, s:o, s:o}", "original", json_object_get(opened, "rows"),
                                             "locks", json_object_get(opened, "locks"), "assumed", assumed_ends(&map),
                                             "file", file_with(study, json_object_get(result, "rows"))));
    return result;
}

static void print(const json_t *result, GString *text)
{
    const json_t *rows = json_object_get(result, "rows");
    for (size_t y = 0; y < json_array_size(rows); y++)
        g_string_append_printf(text, "%s\n", json_string_value(json_array_get(rows, y)));
    g_string_append_printf(
        text, "%s, with %.0f%% of cells changed: ", json_get_flag(result, "playable") ? "Playable" : "Not playable",
        100 * json_get_number(result, "changed", 0));
    print_assignments(text, json_object_get(result, "metrics"));
    g_string_append_c(text, '\n');
    const json_t *assumed = json_object_get(result, "assumed");
    for (size_t i = 0; i < json_array_size(assumed); i++)
        g_string_append_printf(text, "The map has no %s, so one was assumed where it is shown.\n",
                               json_string_value(json_array_get(assumed, i)));
}

const analysis SUGGEST_ANALYSIS = {
    .name = "suggest",
    .summary = "Suggest a change to a map: one turn of the map editor's colleague.",
    .reading = "# is wall, . is floor, S is the start and E the exit; playable means that a path joins them.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .makes_file = true,
    .check = check,
    .run = run,
    .print = print,
};
