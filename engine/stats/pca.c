#include "stats/pca.h"

#include "base/error.h"
#include "stats/matrix.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* Loadings this close count as equal, so that rounding cannot turn a component round. */
static const double TIE = 1e-9;

/* The sums are about the first row, which keeps their digits. */
struct pca_fit {
    json_t *names;
    size_t width, rows, rows_left_out;
    double *origin, *sums;
    double *products; /* [i * width + j], for j up to i */
};

static const char *name_at(const json_t *names, size_t index)
{
    return json_string_value(json_array_get(names, index));
}

pca_fit *pca_fit_new(const json_t *names)
{
    size_t width = json_array_size(names);
    pca_fit *fit = g_new(pca_fit, 1);
    *fit = (pca_fit){.names = json_deep_copy(names),
                     .width = width,
                     .origin = g_new0(double, width),
                     .sums = g_new0(double, width),
                     .products = g_new0(double, (width * width))};
    return fit;
}

pca_fit *pca_fit_for_batch(const batch *batch)
{
    json_auto_t *names = json_array();
    for (guint i = 0; i < batch->metrics->len; i++)
        json_array_append_new(names, json_string(batch_metric(batch, i)->name));
    return pca_fit_new(names);
}

void pca_fit_add_row(pca_fit *fit, const double *values)
{
    for (size_t i = 0; i < fit->width; i++)
        if (isnan(values[i])) {
            fit->rows_left_out++;
            return;
        }
    for (size_t i = 0; i < fit->width; i++) {
        if (fit->rows == 0)
            fit->origin[i] = values[i];
        double offset = values[i] - fit->origin[i];
        fit->sums[i] += offset;
        for (size_t j = 0; j <= i; j++)
            fit->products[i * fit->width + j] += offset * (values[j] - fit->origin[j]);
    }
    fit->rows++;
}

bool pca_fit_add(table *table, void *fit, GError **error)
{
    size_t width = ((pca_fit *)fit)->width;
    g_autofree const double **columns = g_new(const double *, width);
    for (size_t i = 0; i < width; i++) {
        int column = batch_find_column(table->batch, name_at(((pca_fit *)fit)->names, i), error);
        if (column < 0)
            return false;
        columns[i] = table_column(table, (size_t)column);
    }
    g_autofree double *values = g_new0(double, width);
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t i = 0; i < width; i++)
            values[i] = columns[i][row];
        pca_fit_add_row(fit, values);
    }
    return true;
}

void pca_fit_free(pca_fit *fit)
{
    json_decref(fit->names);
    g_free(fit->origin);
    g_free(fit->sums);
    g_free(fit->products);
    g_free(fit);
}

static pca *pca_new(const json_t *names)
{
    size_t width = json_array_size(names);
    pca *created = g_new(pca, 1);
    *created = (pca){.names = json_deep_copy(names),
                     .width = width,
                     .mean = g_new0(double, width),
                     .deviation = g_new0(double, width),
                     .explained = g_new0(double, width),
                     .loadings = g_new0(double, (width * width))};
    return created;
}

static double covariance(const pca_fit *fit, size_t first, size_t second)
{
    double rows = (double)fit->rows;
    double product = fit->products[MAX(first, second) * fit->width + MIN(first, second)];
    return (product - fit->sums[first] * fit->sums[second] / rows) / rows;
}

static void orient(double *loadings, size_t width)
{
    double largest = 0;
    for (size_t i = 0; i < width; i++)
        if (fabs(loadings[i]) > fabs(largest) + TIE)
            largest = loadings[i];
    for (size_t i = 0; largest < 0 && i < width; i++)
        loadings[i] = -loadings[i];
}

static void decompose(pca *result, const pca_fit *fit, const size_t *varying)
{
    size_t count = result->components;
    g_autofree double *correlations = g_new(double, (count * count));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            correlations[i * count + j] =
                covariance(fit, varying[i], varying[j]) / result->deviation[varying[i]] / result->deviation[varying[j]];
    g_autofree double *variances = g_new(double, count);
    g_autofree double *directions = g_new(double, (count * count));
    g_autofree size_t *rising = g_new(size_t, count);
    eigen_decompose(correlations, count, variances, directions);
    gsl_sort_index(rising, variances, 1, count);
    for (size_t component = 0; component < count; component++) {
        size_t found = rising[count - 1 - component];
        double *loadings = result->loadings + component * result->width;
        result->explained[component] = fmax(variances[found], 0) / (double)count;
        for (size_t i = 0; i < count; i++)
            loadings[varying[i]] = directions[found * count + i];
        orient(loadings, result->width);
    }
}

pca *pca_finish(const pca_fit *fit, GError **error)
{
    if (fit->rows < 2)
        return fail_null(error, ERROR_INPUT,
                         "Principal components need two rows in which every metric is defined, and there are %zu.",
                         fit->rows);
    g_autoptr(pca) result = pca_new(fit->names);
    result->rows = fit->rows;
    result->rows_left_out = fit->rows_left_out;
    g_autofree size_t *varying = g_new0(size_t, fit->width);
    for (size_t i = 0; i < fit->width; i++) {
        double variance = covariance(fit, i, i);
        if (!isfinite(variance))
            return fail_null(error, ERROR_INPUT, "The values of \"%s\" are too large to square.",
                             name_at(fit->names, i));
        result->mean[i] = fit->origin[i] + fit->sums[i] / (double)fit->rows;
        result->deviation[i] = sqrt(fmax(variance, 0));
        if (result->deviation[i] > 0)
            varying[result->components++] = i;
    }
    if (result->components == 0)
        return fail_null(error, ERROR_INPUT, "Every metric is the same in every row, so there are no components.");
    decompose(result, fit, varying);
    return g_steal_pointer(&result);
}

double pca_project(const pca *pca, const double *values, size_t component)
{
    if (component >= pca->components)
        return 0;
    double place = 0;
    for (size_t i = 0; i < pca->width; i++)
        if (pca->deviation[i] > 0)
            place += pca->loadings[component * pca->width + i] * (values[i] - pca->mean[i]) / pca->deviation[i];
    return place;
}

static json_t *numbers_to_json(const double *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_measure(numbers[i]));
    return list;
}

json_t *pca_to_json(const pca *pca)
{
    json_t *loadings = json_array();
    for (size_t component = 0; component < pca->components; component++)
        json_array_append_new(loadings, json_object());
    json_t *constant = json_array();
    for (size_t i = 0; i < pca->width; i++) {
        if (pca->deviation[i] == 0)
            json_array_append(constant, json_array_get(pca->names, i));
        for (size_t component = 0; pca->deviation[i] > 0 && component < pca->components; component++)
            json_object_set_new(json_array_get(loadings, component), name_at(pca->names, i),
                                json_measure(pca->loadings[component * pca->width + i]));
    }
    return json_pack("{s:O, s:o, s:o, s:o, s:o, s:o, s:I, s:I}", "metrics", pca->names, "mean",
                     numbers_to_json(pca->mean, pca->width), "sd", numbers_to_json(pca->deviation, pca->width),
                     "explained", numbers_to_json(pca->explained, pca->components), "loadings", loadings, "constant",
                     constant, "rows", (json_int_t)pca->rows, "rows_left_out", (json_int_t)pca->rows_left_out);
}

static double number_in(const json_t *json, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(json, key), index));
}

pca *pca_from_json(const json_t *json, GError **error)
{
    const json_t *names = json_object_get(json, "metrics");
    const json_t *loadings = json_object_get(json, "loadings");
    size_t components = json_array_size(loadings);
    bool is_whole = components > 0 && components <= json_array_size(names) && json_array_size(names) <= MAX_METRICS;
    for (size_t i = 0; i < json_array_size(names); i++)
        is_whole = is_whole && name_at(names, i);
    if (!is_whole)
        return fail_null(error, ERROR_USAGE, "Principal components need \"metrics\" and their \"loadings\".");
    pca *read = pca_new(names);
    read->components = components;
    read->rows = (size_t)json_get_integer(json, "rows", 0);
    read->rows_left_out = (size_t)json_get_integer(json, "rows_left_out", 0);
    for (size_t i = 0; i < read->width; i++) {
        read->mean[i] = number_in(json, "mean", i);
        read->deviation[i] = number_in(json, "sd", i);
        read->explained[i] = number_in(json, "explained", i);
        for (size_t component = 0; component < components; component++)
            read->loadings[component * read->width + i] =
                json_get_number(json_array_get(loadings, component), name_at(names, i), 0);
    }
    return read;
}

void pca_free(pca *pca)
{
    json_decref(pca->names);
    g_free(pca->mean);
    g_free(pca->deviation);
    g_free(pca->explained);
    g_free(pca->loadings);
    g_free(pca);
}
