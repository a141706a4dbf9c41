#include "sources/derived_metrics.h"

#include "base/category.h"
#include "base/error.h"
#include "base/expression.h"

#include <string.h>

enum { MOST_FORMULAS = 32 };

/* Reads "name = expression", and moves `text` past it. */
static bool add_formula(source *source, const char **text, GPtrArray *metrics, GError **error)
{
    const char *start = *text;
    const char *equals = start + strcspn(start, "=;");
    if (*equals != '=' || equals == start)
        return fail(error, ERROR_INPUT, "\"%.60s\" is not a formula such as: roomy = 2 * openness - density", start);
    if (source->derived_metrics->len == MOST_FORMULAS)
        return fail(error, ERROR_TOO_LARGE, "A source may have at most %d derived metrics.", MOST_FORMULAS);
    json_auto_t *categories = json_object();
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(source->description, "metrics"), index, each)
        if (category_is_open(json_object_get(each, "choices")))
            json_object_set(categories, json_get_text(each, "name", ""), json_object_get(each, "choices"));
    expression *formula = expression_parse(equals + 1 + strspn(equals + 1, " "),
                                           &(expression_scope){metrics, "metric", categories}, text, error);
    if (!formula)
        return false;
    g_array_append_val(source->derived_metrics, formula);
    char *name = g_strchomp(g_strndup(start, (size_t)(equals - start)));
    g_ptr_array_add(metrics, name);
    g_autofree char *whole = g_strchomp(g_strndup(start, (size_t)(*text - start)));
    bool is_share = expression_is_share(formula);
    bool is_volatile = false;
    json_array_foreach(json_object_get(source->description, "metrics"), index, each)
        is_volatile |= json_get_flag(each, "volatile") && expression_uses(formula, index);
    description_add_metric(source->description, &(metric){name, whole, is_share ? 0 : NAN, is_share ? 1 : NAN, true,
                                                          .is_volatile = is_volatile});
    return true;
}

bool derived_describe(source *source, const char *formulas, GError **error)
{
    const json_t *described = json_object_get(source->description, "metrics");
    g_autoptr(GPtrArray) metrics = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(described); i++)
        g_ptr_array_add(metrics, g_strdup(json_get_text(json_array_get(described, i), "name", "")));
    source->first_derived = metrics->len;
    source->derived_metrics = g_array_new(false, false, sizeof(expression *));
    while (*(formulas += strspn(formulas, "; \t\r\n")))
        if (!add_formula(source, &formulas, metrics, error))
            return false;
    return true;
}

typedef struct row_reader {
    made_row *row;
    rf_sample *sample;
    double value;
} row_reader;

static const double *read_metric(size_t metric, void *context)
{
    row_reader *reader = context;
    reader->value = source_measure(reader->row, reader->sample, metric);
    return &reader->value;
}

double derived_measure(made_row *row, rf_sample *sample, size_t index)
{
    double value;
    expression_evaluate(g_array_index(row->source->derived_metrics, expression *, index), read_metric,
                        &(row_reader){row, sample}, 1, &value);
    return value;
}
