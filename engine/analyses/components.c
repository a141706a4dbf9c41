/* pca: the principal components of the metrics of one or more sources. */
#include "analyses/formula.h"
#include "analyses/printing.h"
#include "analyses/ranges.h"
#include "base/text.h"
#include "stats/filter.h"
#include "stats/pca.h"

enum { USUAL_SAMPLES = 5000 };

static const option OPTIONS[] = {RANGE_OPTIONS("5,000"), {NULL}};

typedef struct feeding {
    pca_fit *fit;
    size_t width;
    filter *filter;
} feeding;

/* The fit's metrics are the batch's first ones. */
static bool add_passing_rows(table *rows, void *context, GError **error)
{
    feeding *feeding = context;
    g_autofree bool *passes = filter_apply(feeding->filter, rows);
    double values[MAX_METRICS];
    for (size_t row = 0; row < rows->rows; row++) {
        for (size_t i = 0; i < feeding->width; i++)
            values[i] = table_metric(rows, i)[row];
        if (passes[row])
            pca_fit_add_row(feeding->fit, values);
    }
    return true;
}

/* "pc_1 = ...; pc_2 = ...", which makes the first two components metrics of the source. */
static json_t *formulas_of(const pca *pca)
{
    g_autoptr(GString) formulas = g_string_new("");
    for (size_t component = 0; component < MIN(pca->components, 2); component++) {
        g_autofree double *weights = g_new0(double, pca->width + 1);
        for (size_t i = 0; i < pca->width; i++) {
            weights[i] = pca->deviation[i] > 0 ? pca->loadings[component * pca->width + i] / pca->deviation[i] : 0;
            weights[pca->width] -= weights[i] * pca->mean[i];
        }
        g_autofree char *sum = formula_of_sum(pca->names, weights);
        g_string_append_printf(formulas, "%spc_%zu = %s", component ? "; " : "", component + 1, sum);
    }
    return json_string(formulas->str);
}

static void remark_on_left_out(const study *study, const json_t *result)
{
    guint64 left_out = (guint64)json_get_integer(result, "rows_left_out", 0);
    if (left_out > 0)
        study_remark(study, "%s rows failed or have an undefined metric, so the components describe only the other %s.",
                     count_text(left_out).text, count_text((guint64)json_get_integer(result, "rows", 0)).text);
    g_autofree char *constant = print_value(json_object_get(result, "constant"));
    if (*constant)
        study_remark(study, "Left out as constant: %s.", constant);
}

static json_t *run(const study *study, GError **error)
{
    json_auto_t *metrics = range_metrics(study, error);
    if (!metrics)
        return NULL;
    g_autoptr(pca_fit) fit = pca_fit_new(metrics);
    size_t total = 0;
    for (size_t i = 0; i < study->source_count; i++) {
        g_auto(filter) filter = {0};
        feeding feeding = {fit, json_array_size(metrics), &filter};
        g_autoptr(batch) rows = range_batch(study, i, metrics, USUAL_SAMPLES, error);
        json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
        if (!filters || !filter_from_json(feeding.filter, rows, filters, error))
            return NULL;
        total += rows->rows;
        study->sampler->expect(study->sampler, total);
        if (!study->sampler->stream(study->sampler, study->sources[i], rows, TABLE_SHOWN, add_passing_rows, &feeding,
                                    error))
            return NULL;
    }
    g_autoptr(pca) found = pca_finish(fit, error);
    json_t *result = found ? pca_to_json(found) : NULL;
    if (!result)
        return NULL;
    json_object_set_new(result, "derive", formulas_of(found));
    remark_on_left_out(study, result);
    return result;
}

static void print(const json_t *result, GString *text)
{
    print_loadings(text, result, (const char *const[]){"loadings", "pc_1", "pc_2", "pc_3", "pc_4", NULL});
    g_string_append_printf(text, "\n%s rows\n", count_text((guint64)json_get_integer(result, "rows", 0)).text);
}

const analysis PCA_ANALYSIS = {
    .name = "pca",
    .summary = "Find the few directions along which all the metrics vary most.",
    .reading = "Each component is a blend of the metrics: its loadings say which go into it, and its share says how "
               "much of the variety it shows.",
    .min_sources = 1,
    .max_sources = MAX_SOURCES,
    .options = OPTIONS,
    .samples = true,
    .check = range_check,
    .run = run,
    .print = print,
};
