#include "stats/filter.h"

#include "base/error.h"
#include "base/expression.h"

#include <math.h>
#include <string.h>

static bool read_end(const json_t *range, const char *key, double *end, GError **error)
{
    const json_t *value = json_object_get(range, key);
    if (json_is_number(value))
        *end = json_number_value(value);
    else if (value && !json_is_null(value))
        return fail(error, ERROR_USAGE, "A filter's \"%s\" must be a number.", key);
    return true;
}

expression *filter_parse(const batch *batch, const char *text, bool is_condition, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t column = 0; column <= batch_failed_column(batch); column++)
        g_ptr_array_add(names, (char *)batch_column_name(batch, column));
    json_auto_t *categories = json_object();
    for (size_t i = 0; i < batch->about->parameter_count; i++)
        json_object_set(categories, batch->about->parameters[i].name, batch->about->parameters[i].choices);
    for (guint i = 0; i < batch->metrics->len; i++) {
        const metric *each = batch_metric(batch, i);
        json_auto_t *listed = each->choices ? json_array() : NULL;
        /* A category is its position in this list, and a metric's may count from 1. */
        for (int unused = 0; listed && unused < MIN(each->min, 1); unused++)
            json_array_append_new(listed, json_string("(none)"));
        json_array_extend(listed, each->choices);
        json_object_set(categories, each->name, listed);
    }
    return expression_parse(text, &(expression_scope){names, "column", categories, is_condition}, NULL, error);
}

bool filter_add_metrics_of(batch *batch, const char *text, bool is_condition, GError **error)
{
    g_autoptr(batch) whole = batch_new(batch->about, 0);
    for (guint i = 0; i < batch->about->metric_count; i++)
        g_array_append_val(whole->metrics, i);
    g_autoptr(GError) problem = NULL;
    g_autoptr(expression) parsed = filter_parse(whole, text, is_condition, &problem);
    const char *name;
    json_t *unused;
    json_object_foreach(parsed ? NULL : json_object_get(batch->about->json, "unavailable"), name, unused) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", name);
        if (strstr(problem->message, quoted) && strstr(text, name))
            return description_find_metric(batch->about, name, error) >= 0;
    }
    for (guint metric = 0; parsed && metric < whole->metrics->len; metric++)
        if (expression_uses(parsed, batch_metric_column(whole, metric)))
            batch_add_metric(batch, metric);
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return parsed != NULL;
}

bool filter_add_metrics(batch *batch, const json_t *conditions, GError **error)
{
    for (size_t i = 0; i < json_array_size(conditions); i++)
        if (!filter_add_metrics_of(batch, json_string_value(json_array_get(conditions, i)), true, error))
            return false;
    return true;
}

static bool add_condition(filter *filter, const batch *batch, const char *text, GError **error)
{
    expression *condition = filter_parse(batch, text, true, error);
    if (condition && !filter->conditions)
        filter->conditions = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free);
    if (condition)
        g_ptr_array_add(filter->conditions, condition);
    return condition != NULL;
}

static bool add_range(filter *filter, const batch *batch, const json_t *range, GError **error)
{
    int column = batch_find_column(batch, json_get_text(range, "column", ""), error);
    size_t i = filter->count++;
    filter->ranges[i].column = (size_t)column;
    filter->ranges[i].min = -INFINITY;
    filter->ranges[i].max = INFINITY;
    return column >= 0 && read_end(range, "min", &filter->ranges[i].min, error) &&
           read_end(range, "max", &filter->ranges[i].max, error);
}

static bool add_all(filter *filter, const batch *batch, const json_t *list, GError **error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        if (json_is_string(each) ? !add_condition(filter, batch, json_string_value(each), error)
                                 : !add_range(filter, batch, each, error))
            return false;
    }
    return true;
}

bool filter_from_json(filter *result, const batch *batch, const json_t *json, GError **error)
{
    *result = (filter){0};
    if (json_array_size(json) > MAX_FILTERS)
        return fail(error, ERROR_TOO_LARGE, "There may be at most %d filters.", MAX_FILTERS);
    return add_all(result, batch, json, error) && add_all(result, batch, batch->where, error);
}

static const double *read_column(size_t column, void *table)
{
    return table_column(table, column);
}

double *filter_evaluate(const expression *expression, table *table)
{
    double *values = g_new(double, table->rows + 1);
    expression_evaluate(expression, read_column, table, table->rows, values);
    return values;
}

bool *filter_apply(const filter *filter, table *table)
{
    bool *passes = memset(g_new(bool, table->rows + 1), true, table->rows);
    for (size_t i = 0; i < filter->count; i++) {
        const double *values = table_column(table, filter->ranges[i].column);
        double min = filter->ranges[i].min;
        double max = filter->ranges[i].max;
        for (size_t row = 0; row < table->rows; row++)
            passes[row] &= (values[row] >= min) & (values[row] <= max);
    }
    g_autofree double *verdicts = filter->conditions ? g_new(double, table->rows + 1) : NULL;
    for (guint i = 0; verdicts && i < filter->conditions->len; i++) {
        expression_evaluate(filter->conditions->pdata[i], read_column, table, table->rows, verdicts);
        for (size_t row = 0; row < table->rows; row++)
            passes[row] &= verdicts[row] == 1;
    }
    return passes;
}

GArray *filter_select(const filter *filter, table *table)
{
    g_autofree bool *passes = filter_apply(filter, table);
    GArray *passing = g_array_sized_new(false, false, sizeof(uint32_t), (guint)table->rows + 1);
    uint32_t *rows = &g_array_index(passing, uint32_t, 0);
    guint count = 0;
    for (uint32_t row = 0; row < table->rows; row++) {
        rows[count] = row;
        count += passes[row];
    }
    return g_array_set_size(passing, count);
}

bool filter_equal(const filter *first, const filter *second)
{
    bool is_same = first->count == second->count && first->conditions == second->conditions;
    for (size_t i = 0; is_same && i < first->count; i++)
        is_same = first->ranges[i].column == second->ranges[i].column &&
                  first->ranges[i].min == second->ranges[i].min && first->ranges[i].max == second->ranges[i].max;
    return is_same;
}

void filter_clear(filter *filter)
{
    g_clear_pointer(&filter->conditions, g_ptr_array_unref);
}
