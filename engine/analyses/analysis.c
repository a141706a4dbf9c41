#include "analyses/analysis.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

extern const analysis DESCRIBE_ANALYSIS;
extern const analysis GENERATE_ANALYSIS;
extern const analysis ERA_ANALYSIS;
extern const analysis RERA_ANALYSIS;
extern const analysis ILLUMINATE_ANALYSIS;
extern const analysis CHECK_ANALYSIS;
extern const analysis DIFF_ANALYSIS;
extern const analysis FIND_ANALYSIS;
extern const analysis TUNE_ANALYSIS;
extern const analysis SMOOTHNESS_ANALYSIS;
extern const analysis CODEPENDENCE_ANALYSIS;
extern const analysis SENSITIVITY_ANALYSIS;
extern const analysis SUGGEST_ANALYSIS;
extern const analysis STRIPS_ANALYSIS;
extern const analysis LEARN_ANALYSIS;
extern const analysis ISOVISTS_ANALYSIS;
extern const analysis SHIFT_ANALYSIS;
extern const analysis MULTIPLES_ANALYSIS;
extern const analysis CORNER_ANALYSIS;
extern const analysis PCA_ANALYSIS;
extern const analysis COMPARE_ANALYSIS;
extern const analysis FIT_ANALYSIS;
extern const analysis EXPORT_ANALYSIS;
extern const analysis DISCOVER_ANALYSIS;

/* clang-format off */
const analysis *const ANALYSES[] = {
    &DESCRIBE_ANALYSIS,
    &GENERATE_ANALYSIS,
    &ERA_ANALYSIS,
    &RERA_ANALYSIS,
    &ILLUMINATE_ANALYSIS,
    &CHECK_ANALYSIS,
    &DIFF_ANALYSIS,
    &FIND_ANALYSIS,
    &TUNE_ANALYSIS,
    &SMOOTHNESS_ANALYSIS,
    &CODEPENDENCE_ANALYSIS,
    &SENSITIVITY_ANALYSIS,
    &SUGGEST_ANALYSIS,
    &STRIPS_ANALYSIS,
    &LEARN_ANALYSIS,
    &ISOVISTS_ANALYSIS,
    &SHIFT_ANALYSIS,
    &MULTIPLES_ANALYSIS,
    &CORNER_ANALYSIS,
    &PCA_ANALYSIS,
    &COMPARE_ANALYSIS,
    &FIT_ANALYSIS,
    &EXPORT_ANALYSIS,
    &DISCOVER_ANALYSIS,
    NULL,
};
/* clang-format on */

const option SAMPLING_OPTIONS[] = {
    {"set", OPTION_ASSIGNMENTS, "Sets a parameter."},
    {"metrics", OPTION_NAMES, "The metrics to measure, in place of the source's default ones.", .max = MAX_METRICS},
    {"seed", OPTION_SEED, "The seed from which every random choice follows.", "1"},
    {"timeout", OPTION_NUMBER, "How many seconds one sample may take.", G_STRINGIFY(USUAL_TIMEOUT_SECONDS), 0.01, 3600},
    {NULL},
};

const option READING_OPTIONS[] = {
    {"with", OPTION_TEXT, "A Lua file whose metrics and visualiser are added to the source.", .max = 4096},
    {"stage", OPTION_TEXT, "Take the content as it is at the end of this stage of the generator.",
     .max = MAX_NAME_BYTES},
    {"expose", OPTION_TEXT, "Makes parameters of unannotated variables: \"chance:0:1, rounds=steps:0:8, mirrored\".",
     .max = 20000},
    {"solid", OPTION_TEXT, "The solid tiles: their characters (X#?), or names between commas.", .max = 20000},
    {"roles", OPTION_TEXT, "The tiles or nodes that have roles: start=@,exit=>,key=k,door=+", .max = 2000},
    {"derive", OPTION_TEXT, "Adds metrics worked out from others: \"roomy = 2 * openness - density\".", .max = 20000},
    {"layer", OPTION_TEXT, "The layer of Tiled or LDtk maps to read.", .max = MAX_NAME_BYTES},
    {"tile_size", OPTION_INTEGER, "How many pixels across a cell of a PNG tile map is.", NULL, 1, MAX_TILE_SIZE},
    {"decimal", OPTION_CHOICE, "The decimal mark of a table, where its cells do not tell.",
     .choices = (const char *const[]){"point", "comma", NULL}},
    {"header", OPTION_CHOICE, "Whether a table's first full row names its columns, where its cells do not tell.",
     .choices = (const char *const[]){"yes", "no", NULL}},
    {"read_as", OPTION_CHOICE, "What to read files or a generator's content as, where it could be another thing.",
     .choices = (const char *const[]){"levels", "table", "grid", "heights", "graph", "record", "text", NULL}},
    {NULL},
};

const analysis *analysis_require(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const analysis *const *each = ANALYSES; *each; each++)
        g_ptr_array_add(names, (char *)(*each)->name);
    int found = names_require(name, names, "kind of analysis", error);
    return found < 0 ? NULL : ANALYSES[found];
}

bool analysis_joins_tables(const analysis *analysis, const json_t *options, size_t source_count)
{
    return analysis->contrasts || source_count > 1 || json_array_size(json_object_get(options, "stages")) > 1;
}

void analysis_option_lists(const analysis *analysis, const option *more, const option *lists[ANALYSIS_OPTION_LISTS])
{
    if (analysis->options)
        *lists++ = analysis->options;
    if (analysis->samples)
        *lists++ = SAMPLING_OPTIONS;
    *lists++ = READING_OPTIONS;
    *lists++ = more;
    *lists = NULL;
}

bundle *analysis_apply_reading_options(bundle *files, const json_t *options)
{
    if (bundle_without_additions(files) != files) {
        g_autoptr(bundle) inner = analysis_apply_reading_options(bundle_without_additions(files), options);
        return bundle_with_additions(inner, files->members->pdata[1]);
    }
    json_auto_t *reading = json_object();
    for (const option *each = READING_OPTIONS; each->name; each++)
        json_copy_member(reading, options, each->name);
    /* It names another source, which whoever found this one has added already. */
    json_object_del(reading, "with");
    if (json_object_size(reading) == 0)
        return bundle_ref(files);
    bundle *changed = bundle_copy(files);
    json_object_update(changed->options, reading);
    /* An empty one takes back what a run's source, or a copy of it, was read with. */
    for (const char *const *name = (const char *const[]){"stage", "derive", "roles", NULL}; *name; name++)
        if (!*json_get_text(changed->options, *name, ""))
            json_object_del(changed->options, *name);
    return bundle_seal(changed);
}

json_t *analysis_reading_of(bundle *files)
{
    const bundle *inner = bundle_without_additions(files);
    json_t *reading = json_object();
    for (const option *each = READING_OPTIONS; each->name; each++)
        json_copy_member(reading, inner->options, each->name);
    const bundle *script = inner == files ? NULL : bundle_without_additions(files->members->pdata[1]);
    if (script && script->files->len > 0)
        json_object_set_new(reading, "with", json_text(bundle_file_at(script, 0)->name));
    return reading;
}

json_t *analysis_options_for(const json_t *options, size_t source)
{
    json_t *own = json_copy((json_t *)options);
    for (const option *each = READING_OPTIONS; each->name; each++)
        json_copy_member(own, json_array_get(json_object_get(options, "each"), source), each->name);
    return own;
}

void study_take(const study *study, const study_source *source, batch *batch, size_t samples)
{
    size_t there = source->about->rows;
    if (seed_list_from_json(&batch->seeds, json_object_get(study->options, "seeds"), NULL) && batch->seeds.count > 0) {
        batch->rows = batch->seeds.count;
        return;
    }
    batch_take(batch, samples);
    if (samples < there)
        study_remark(study, "These are a random %s of the %s rows of %s.", count_text(samples).text,
                     count_text(there).text, source->name);
    else if (there > 0 && samples > there)
        study_remark(study, "%s samples were asked for, but %s has only %s.", count_text(samples).text, source->name,
                     count_text(there).text);
}

batch *study_batch(const study *study, const study_source *source, settings *chosen, parameter_set *named,
                   GError **error)
{
    g_autoptr(batch) created = batch_new(source->about, seed_fold(seed_get(study->options, "seed")));
    if (!settings_from_json(source->about, json_object_get(study->options, "set"), chosen, named, error) ||
        !batch_choose_metrics(created, json_object_get(study->options, "metrics"), error))
        return NULL;
    return g_steal_pointer(&created);
}
