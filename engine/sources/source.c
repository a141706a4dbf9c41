#include "sources/source.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/names.h"
#include "formats/archives/archive.h"
#include "grid/grid.h"
#include "grid/roles.h"
#include "model/code/c_project.h"
#include "sources/derived_metrics.h"
#include "sources/metric_columns.h"
#include "sources/row_metrics.h"
#include "sources/runtime.h"
#include "sources/solid_tiles.h"
#include "sources/unread_files.h"
#include "sources/variables.h"

extern const source_kind C_GENERATOR_KIND;
extern const source_kind DUNGEON_FILES_KIND;
extern const source_kind WORLD_KIND;
extern const source_kind LEVEL_FILES_KIND;
extern const source_kind METRIC_TABLES_KIND;
extern const source_kind LUA_ADDITIONS_KIND;
extern const source_kind LUA_GENERATOR_KIND;
extern const source_kind LUA_PROJECT_KIND;
extern const source_kind MIX_KIND;
extern const source_kind RULES_KIND;
extern const source_kind PROGRAM_KIND;

/* The first to claim the files opens them. */
/* clang-format off */
static const source_kind *const KINDS[] = {
    &DUNGEON_FILES_KIND,
    &C_GENERATOR_KIND,
    &RULES_KIND,
    &LUA_PROJECT_KIND,
    &WORLD_KIND,
    &LEVEL_FILES_KIND,
    &METRIC_TABLES_KIND,
    &LUA_GENERATOR_KIND,
    &LUA_ADDITIONS_KIND,
    &MIX_KIND,
    &PROGRAM_KIND,
};
/* clang-format on */

static const source_kind *kind_of(const bundle *files, GError **error)
{
    const char *named = json_get_text(files->options, "kind", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (named ? g_str_equal(named, KINDS[i]->name) : KINDS[i]->claims && KINDS[i]->claims(files))
            return KINDS[i];
    if (named)
        return fail_null(error, ERROR_INPUT, "There is no kind of source called \"%s\".", named);
    if (files->files->len == 1)
        return fail_null(error, ERROR_INPUT, "%s is not a generator or a kind of file that Rangefinder reads.%s",
                         bundle_file_at(files, 0)->name, unread_file_advice(bundle_file_at(files, 0)->name));
    return fail_null(error, ERROR_INPUT,
                     "None of these %u files is a generator or a kind of file that Rangefinder reads.%s",
                     files->files->len, unread_files_advice(files));
}

void source_init(source *source, const source_methods *methods, const char *content)
{
    *source = (struct source){.methods = methods, .description = description_begin(content), .legend = *legend_plain()};
    source->content_kind = content_kind_named(content);
}

void source_set_content(source *source, const char *content)
{
    json_object_set_new(source->description, "content", json_string(content));
    source->content_kind = content_kind_named(content);
}

void source_read_roles(source *source, const bundle *files)
{
    source->roles = source->roles ?: roles_parse(json_get_text(files->options, "roles", ""), NULL);
}

static void apply_roles(source *source, const bundle *files)
{
    g_autoptr(GError) missing = NULL;
    source_read_roles(source, files);
    source->has_roles |= source->content_kind == &GRAPH_CONTENT && json_object_size(source->roles) > 0;
    if (!source->is_wrapper && source->content_kind->has_tiles &&
        !roles_apply(source->roles, &source->legend, &missing))
        description_add_note(source->description, "%s", missing->message);
}

static void add_stock_metrics(source *source)
{
    content_traits traits = {source->solid_tiles ? solid_tiles_legend(source->solid_tiles) : &source->legend,
                             !source->solidity_unknown, source->has_roles, source->fields};
    if (source->content_kind->add_metrics)
        source->stock_metrics = source->content_kind->add_metrics(source->description, &traits);
    if (json_array_size(json_object_get(source->description, "metrics")) > 0 || source->content_kind->to_blocks ||
        json_object_get(source->description, "rows"))
        return;
    description_add_note(source->description,
                         "There is nothing to measure: the generator gives %s. Give it a metric, or have it give a grid, "
                         "heights, a graph, text, or an object of numbers and short texts.",
                         source->content_kind == &RECORD_CONTENT ? "records with no fields"
                         : source->content_found ?: "content of its own type");
}

static bool choose_stage(source *source, const char *name, GError **error)
{
    const json_t *stages = json_object_get(source->description, "stages");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(stages); i++)
        if (json_is_string(json_array_get(stages, i)))
            g_ptr_array_add(names, (char *)json_string_value(json_array_get(stages, i)));
    int found = names_require(name, names, "stage", error);
    source->stage = found < 0 ? NULL : names->pdata[found];
    return found >= 0;
}

static void list_unused_options(source *source, const bundle *files)
{
    const json_t *description = source->description;
    const char *kind = json_get_text(description, "kind", "");
    const char *read_as = json_get_text(files->options, "read_as", "");
    bool writes_file = json_get_flag(json_object_get(files->options, "description"), "writes_file");
    const struct {
        const char *name;
        bool applies;
    } options[] = {
        {"solid", g_str_equal(kind, "levels") || source->solid_tiles},
        {"layer", json_array_size(json_object_get(description, "layers")) > 0 || writes_file},
        {"tile_size", (g_str_equal(kind, "levels") && bundle_find_ending(files, ".png")) || writes_file},
        {"decimal", g_str_equal(kind, METRIC_TABLES_KIND.name)},
        {"header", g_str_equal(kind, METRIC_TABLES_KIND.name)},
        {"read_as", g_str_equal(kind, read_as) || g_str_equal(source->content_kind->name, read_as)},
        {"roles", source->content_kind->has_tiles || source->content_kind == &GRAPH_CONTENT},
    };
    json_t *unused = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (!options[i].applies && json_object_get(files->options, options[i].name))
            json_array_append_new(unused, json_string(options[i].name));
    json_object_set_new(source->description, json_array_size(unused) > 0 ? "unused_options" : NULL, unused);
}

source *source_open(bundle *given, GError **error)
{
    json_auto_t *notes = json_array();
    bundle *files = archive_expand(given, notes, error);
    if (!files)
        return NULL;
    json_auto_t *roles = roles_parse(json_get_text(files->options, "roles", ""), error);
    const source_kind *kind = roles ? kind_of(files, error) : NULL;
    source *source = kind ? kind->open(files, error) : NULL;
    if (!source && files != given && kind != &C_GENERATOR_KIND && c_project_claims(files)) {
        g_clear_error(error);
        return fail_null(error, ERROR_INPUT,
                         "C and C++ are not compiled from an archive. Unpack it, and give the folder.");
    }
    const char *stage = json_get_text(files->options, "stage", NULL);
    if (!source || (stage && !choose_stage(source, stage, error)))
        return NULL;
    source->has_mixed_streams = json_get_flag(files->options, "mixed_streams");
    const char *exposed = json_get_text(files->options, "expose", "");
    if (*exposed && !variables_expose(source, exposed, error))
        return NULL;
    json_array_extend(json_object_get(source->description, "notes"), notes);
    json_object_update_missing_new(source->description, json_pack("{s:s}", "kind", kind->name));
    json_object_set(source->description, "runtime", runtime_versions());
    apply_roles(source, files);
    solid_tiles_apply(source, json_get_text(files->options, "solid", NULL));
    if (bundle_without_additions(files) == files)
        list_unused_options(source, files);
    if (source->methods->measure_fields)
        metric_columns_describe(source);
    source->own_metrics = json_array_size(json_object_get(source->description, "metrics"));
    if (!source->is_wrapper)
        add_stock_metrics(source);
    row_metrics_describe(source);
    description_rename_parameters(source->description);
    if (!derived_describe(source, json_get_text(files->options, "derive", ""), error))
        return NULL;
    source->about = description_parse(source->description, error);
    return source->about ? source : NULL;
}

bool source_restore(source *source, json_t *names)
{
    bool has_changed = source->needs_restoring && source->methods->restore(source, names);
    source->needs_restoring = false;
    return has_changed;
}

made_row source_make(source *source, rf_sample *sample, const double *settings)
{
    size_t rows = source->about->rows;
    if (rows > 0 && (sample->seed.number < 1 || sample->seed.number > (gint64)rows))
        rf_fail(sample, "there is no row %s: the rows are numbered 1 to %zu", seed_text(sample->seed).spelling, rows);
    if (source->needs_restoring && !sample->keeps_state)
        source_restore(source, NULL);
    source->needs_restoring = source->methods->restore != NULL;
    sample->legend = &source->legend;
    sample->roles = source->roles;
    sample->wanted_stage = source->stage;
    sample->has_mixed_streams = source->has_mixed_streams;
    if (source->exposed)
        variables_assign(source, settings);
    double began = sample->is_timed ? clock_seconds(CLOCK_THREAD_CPUTIME_ID) : 0;
    content content = source->methods->make(source, sample, settings);
    double seconds = sample->is_timed ? clock_seconds(CLOCK_THREAD_CPUTIME_ID) - began : 0;
    const void *own_data = content.data;
    if (source->solid_tiles && !source->is_wrapper)
        content.data = solid_tiles_convert(source->solid_tiles, content.data);
    double *known =
        source->derived_metrics->len ? arena_new(&sample->arena, double, source->about->metric_count) : NULL;
    for (size_t i = 0; known && i < source->about->metric_count; i++)
        known[i] = INFINITY;
    return (made_row){source, content, own_data, NULL, known, seconds};
}

static content own_content(const made_row *row)
{
    return (content){row->content.kind, row->own_data};
}

double source_measure(made_row *row, rf_sample *sample, size_t metric)
{
    source *source = row->source;
    if (row->known && !isinf(row->known[metric]))
        return row->known[metric];
    double value;
    if (metric < source->own_metrics)
        value = (source->metric_columns ? metric_columns_measure : source->methods->measure)(source, sample,
                                                                                             own_content(row), metric);
    else if (metric < source->first_row_metric)
        value = row->content.kind->measure(sample, row->content.data, source->stock_metrics,
                                           metric - source->own_metrics, &row->cache);
    else if (metric < source->first_derived)
        value = row_metrics_measure(row, sample, metric - source->first_row_metric);
    else
        value = derived_measure(row, sample, metric - source->first_derived);
    value = isfinite(value) ? value : NAN;
    if (row->known)
        row->known[metric] = value;
    return value;
}

static json_t *draw_content(const made_row *row, rf_sample *sample)
{
    return row->content.kind->draw ? row->content.kind->draw(sample, row->content.data) : NULL;
}

json_t *source_draw(const made_row *row, rf_sample *sample)
{
    source *source = row->source;
    json_t *picture = source->methods->draw ? source->methods->draw(source, sample, own_content(row)) : NULL;
    return picture ? picture : draw_content(row, sample);
}

/* Only some rows are ever drawn, so a visualiser's failure must not be its row's. */
json_t *source_draw_or_explain(const made_row *row, rf_sample *sample)
{
    if (!setjmp(sample->escape))
        return source_draw(row, sample);
    g_autofree char *text = g_strconcat("The visualiser failed: ", sample->failure, NULL);
    return json_pack("{s:s, s:o, s:b}", "kind", "text", "text", json_text(text), "failed", true);
}

static json_t *draw_level(const made_row *row, rf_sample *sample)
{
    const content_kind *kind = row->content.kind;
    if (kind->has_tiles)
        return grid_to_picture(row->content.data);
    json_auto_t *drawn = source_draw_or_explain(row, sample);
    json_t *picture = json_copy(drawn);
    if (kind->to_json)
        json_object_update_new(
            picture, json_pack("{s:s, s:o}", "content", kind->name, "value", kind->to_json(row->content.data)));
    return picture;
}

static void fill_order(source *source, rf_sample *sample, const row_order *order)
{
    sample->is_timed = false;
    for (size_t i = 0; i < order->metric_count; i++)
        sample->is_timed |= source->about->metrics[order->metrics[i]].is_volatile;
    made_row row = source_make(source, sample, order->settings);
    for (size_t i = 0; i < order->metric_count; i++)
        order->values[i] = source_measure(&row, sample, order->metrics[i]);
    if (order->picture)
        *order->picture = order->draws_level ? draw_level(&row, sample) : source_draw_or_explain(&row, sample);
}

bool source_make_row(source *source, rf_sample *sample, const row_order *order)
{
    sample_begin(sample, &order->seed);
    if (setjmp(sample->escape))
        return false;
    fill_order(source, sample, order);
    return true;
}

json_t *source_call(source *source, const char *name, const json_t *arguments, GError **error)
{
    GError *problem = NULL;
    json_t *answer = source->methods->call ? source->methods->call(source, name, arguments, &problem) : NULL;
    if (problem)
        g_propagate_error(error, problem);
    else if (!answer)
        return fail_null(error, ERROR_INPUT, "\"%s\" does not apply to this kind of source (%s).", name,
                         json_get_text(source->description, "kind", ""));
    return answer;
}
