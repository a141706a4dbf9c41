/* A source with metrics, and perhaps a visualiser, added in Lua. Its bundle's members are that source and the script.
 */
#include "base/error.h"
#include "grid/glyphs.h"
#include "model/code/lua_project.h"
#include "sources/lua/json_values.h"
#include "sources/lua/libraries.h"

typedef struct additions {
    source source;
    source *inner;
    script script;
    size_t script_metrics;
    made_row row;
    bool script_has_content;
} additions;

static content make(source *source, rf_sample *sample, const double *settings)
{
    additions *wrapper = (additions *)source;
    wrapper->row = source_make(wrapper->inner, sample, settings);
    wrapper->script_has_content = false;
    return wrapper->row.content;
}

/* Content other than grids and voxels comes as its picture, with its `metrics` and its `content`. */
static void push_content(additions *wrapper, rf_sample *sample)
{
    if (handle_type_of(wrapper->row.content.kind)) {
        handle_push(wrapper->script.state, handle_type_of(wrapper->row.content.kind),
                    (void *)wrapper->row.content.data);
        return;
    }
    const description *about = wrapper->inner->about;
    double *values = arena_new(&sample->arena, double, about->metric_count);
    for (size_t i = 0; i < about->metric_count; i++)
        values[i] = i < wrapper->inner->first_row_metric || i >= wrapper->inner->first_derived
                        ? source_measure(&wrapper->row, sample, i)
                        : NAN;
    json_auto_t *picture = source_draw(&wrapper->row, sample);
    json_auto_t *known = picture ? json_copy(picture) : json_object();
    json_object_set_new(known, "metrics", json_object());
    for (size_t i = 0; i < about->metric_count; i++)
        json_object_set_new(json_object_get(known, "metrics"), about->metrics[i].name, json_measure(values[i]));
    if (wrapper->row.content.kind->to_json)
        json_object_set_new(known, "content", wrapper->row.content.kind->to_json(wrapper->row.content.data));
    value_push_json(wrapper->script.state, known);
}

static script *script_with_content(additions *wrapper, rf_sample *sample)
{
    if (!wrapper->script_has_content) {
        script_prepare(&wrapper->script, sample, &(double){0}, 0);
        script_begin_sample(&wrapper->script, sample);
        push_content(wrapper, sample);
        script_set_slot(wrapper->script.state, SLOT_CONTENT);
        wrapper->script_has_content = true;
    }
    sample->legend = &wrapper->source.legend;
    return &wrapper->script;
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    additions *wrapper = (additions *)source;
    if (metric < wrapper->script_metrics)
        return script_measure(script_with_content(wrapper, sample), metric);
    return source_measure(&wrapper->row, sample, metric - wrapper->script_metrics);
}

static json_t *measure_fields(source *source, rf_sample *sample, content content, size_t metric)
{
    return script_measure_fields(script_with_content((additions *)source, sample), metric);
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    additions *wrapper = (additions *)source;
    json_t *drawn = script_draw(script_with_content(wrapper, sample));
    return drawn ? drawn : source_draw(&wrapper->row, sample);
}

static json_t *call(source *source, const char *name, const json_t *arguments, GError **error)
{
    return source_call(((additions *)source)->inner, name, arguments, error);
}

static bool restore(source *source, json_t *names)
{
    additions *wrapper = (additions *)source;
    bool inner_has_changed = source_restore(wrapper->inner, names);
    return script_restore(&wrapper->script, names) || inner_has_changed;
}

static const source_methods METHODS = {make, measure, draw, call, restore, .measure_fields = measure_fields};

static source *open_additions(bundle *files, GError **error)
{
    const bundle_file *file = files->members->len == 2 ? lua_project_entry(files->members->pdata[1], NULL) : NULL;
    if (!file)
        return fail_null(error, ERROR_INPUT, "Metrics can only be added from a file whose name ends in .lua.");
    additions *wrapper = g_new0(additions, 1);
    source *source = &wrapper->source;
    source_init(source, &METHODS, "other");
    glyphs_begin_legend(&source->legend);
    wrapper->inner = source_open(files->members->pdata[0], error);
    if (!wrapper->inner || !script_open(&wrapper->script, source, files->members->pdata[1], file, error))
        return NULL;
    if (json_array_size(json_object_get(source->description, "parameters")) > 0)
        return fail_null(error, ERROR_INPUT, "%s is added for its metrics, and cannot declare parameters.", file->name);

    json_auto_t *metrics = json_incref(json_object_get(source->description, "metrics"));
    wrapper->script_metrics = json_array_size(metrics);
    json_array_extend(metrics, json_object_get(wrapper->inner->description, "metrics"));
    json_object_update(source->description, wrapper->inner->description);
    json_object_set(source->description, "metrics", metrics);
    source->content_kind = wrapper->inner->content_kind;
    source->is_wrapper = true;
    return source;
}

const source_kind LUA_ADDITIONS_KIND = {"additions", NULL, open_additions};
