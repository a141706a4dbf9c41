#include "sources/source.h"

#include "base/error.h"
#include "base/names.h"
#include "sources/stock.h"

extern const source_kind C_GENERATOR_KIND;
extern const source_kind LEVEL_FILES_KIND;

/* The first to claim the files opens them. */
static const source_kind *const KINDS[] = {
    &C_GENERATOR_KIND,
    &LEVEL_FILES_KIND,
};

static const source_kind *kind_of(const bundle *files, GError **error)
{
    const char *named = json_get_text(files->options, "kind", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (named ? g_str_equal(named, KINDS[i]->name) : KINDS[i]->claims && KINDS[i]->claims(files))
            return KINDS[i];
    if (named)
        return fail_null(error, ERROR_INPUT, "There is no kind of source called \"%s\".", named);
    if (files->files->len == 1)
        return fail_null(error, ERROR_INPUT, "%s is not a generator or a kind of file that Rangefinder reads.",
                         bundle_file_at(files, 0)->name);
    return fail_null(error, ERROR_INPUT,
                     "None of these %u files is a generator or a kind of file that Rangefinder reads.",
                     files->files->len);
}

void source_init(source *source, const source_methods *methods, const char *content)
{
    *source = (struct source){.methods = methods, .description = description_begin(content), .legend = *legend_plain()};
}

source *source_open(bundle *files, GError **error)
{
    const source_kind *kind = kind_of(files, error);
    source *source = kind ? kind->open(files, error) : NULL;
    if (!source)
        return NULL;
    json_object_set_new(source->description, "kind", json_string(kind->name));
    source->own_metrics = json_array_size(json_object_get(source->description, "metrics"));
    if (g_str_equal(json_get_text(source->description, "content", ""), "grid"))
        stock_describe(source);
    source->about = description_parse(source->description, error);
    return source->about ? source : NULL;
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    json_t *picture = source->methods->draw ? source->methods->draw(source, sample, content) : NULL;
    return !picture && content.grid ? grid_to_picture(content.grid) : picture;
}

static void fill_order(source *source, rf_sample *sample, const row_order *order)
{
    size_t rows = source->about->rows;
    if (rows > 0 && (order->seed < 1 || order->seed > rows))
        rf_fail(sample, "there is no row %u: the rows are numbered 1 to %zu", order->seed, rows);
    content content = source->methods->make(source, sample, order->settings);
    survey survey = content.grid ? survey_begin(content.grid) : (struct survey){0};
    for (size_t i = 0; i < order->metric_count; i++) {
        size_t metric = order->metrics[i];
        double value = metric < source->own_metrics ? source->methods->measure(source, sample, content, metric)
                                                    : stock_measure(source, &survey, metric - source->own_metrics);
        order->values[i] = isfinite(value) ? value : NAN;
    }
    if (order->picture)
        *order->picture = draw(source, sample, content);
}

bool source_make_row(source *source, rf_sample *sample, const row_order *order)
{
    sample_begin(sample, order->seed);
    sample->legend = &source->legend;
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
