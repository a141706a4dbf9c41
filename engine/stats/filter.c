#include "stats/filter.h"

#include "base/error.h"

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

bool filter_from_json(filter *result, const batch *batch, const json_t *json, GError **error)
{
    result->count = json_array_size(json);
    if (result->count > MAX_FILTERS)
        return fail(error, ERROR_TOO_LARGE, "There may be at most %d filters.", MAX_FILTERS);
    for (size_t i = 0; i < result->count; i++) {
        const json_t *range = json_array_get(json, i);
        int column = batch_find_column(batch, json_get_text(range, "column", ""), error);
        result->ranges[i].column = (size_t)column;
        result->ranges[i].min = -INFINITY;
        result->ranges[i].max = INFINITY;
        if (column < 0 || !read_end(range, "min", &result->ranges[i].min, error) ||
            !read_end(range, "max", &result->ranges[i].max, error))
            return false;
    }
    return true;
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
    bool is_same = first->count == second->count;
    for (size_t i = 0; is_same && i < first->count; i++)
        is_same = first->ranges[i].column == second->ranges[i].column &&
                  first->ranges[i].min == second->ranges[i].min && first->ranges[i].max == second->ranges[i].max;
    return is_same;
}
