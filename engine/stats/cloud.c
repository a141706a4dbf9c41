#include "stats/cloud.h"

#include "base/error.h"

#include <string.h>

cloud *cloud_new(const batch *batch, const json_t *names, const json_t *filters, size_t capacity, GError **error)
{
    g_autoptr(cloud) created = g_new0(cloud, 1);
    created->width = json_array_size(names);
    if (created->width == 0)
        return fail_null(error, ERROR_INPUT, "There are no metrics to work with. Name some with \"metrics\".");
    created->capacity = MIN(capacity, batch->rows);
    created->values = g_new(double, (created->capacity * created->width));
    created->rows = g_new(size_t, created->capacity);
    created->columns = g_new(size_t, created->width);
    created->random = rng_new(batch->seed, 0);
    for (size_t i = 0; i < created->width; i++) {
        int column = batch_find_column(batch, json_string_value(json_array_get(names, i)), error);
        if (column < 0)
            return NULL;
        created->columns[i] = (size_t)column;
    }
    return filter_from_json(&created->filter, batch, filters, error) ? g_steal_pointer(&created) : NULL;
}

bool cloud_add(table *table, void *context, GError **error)
{
    cloud *cloud = context;
    g_autofree bool *passes = filter_apply(&cloud->filter, table);
    g_autofree bool *is_undefined = g_new0(bool, table->rows + 1);
    for (size_t i = 0; i < cloud->width; i++) {
        const double *values = table_column(table, cloud->columns[i]);
        for (size_t row = 0; row < table->rows; row++)
            is_undefined[row] |= isnan(values[row]);
    }
    for (size_t row = 0; row < table->rows; row++) {
        cloud->undefined += passes[row] && is_undefined[row];
        if (!passes[row] || is_undefined[row])
            continue;
        cloud->whole++;
        size_t place = cloud->count < cloud->capacity ? cloud->count++ : rng_below(&cloud->random, cloud->whole);
        if (place >= cloud->capacity)
            continue;
        cloud->rows[place] = table->first_row + row;
        for (size_t i = 0; i < cloud->width; i++)
            cloud->values[place * cloud->width + i] = table_column(table, cloud->columns[i])[row];
    }
    return true;
}

void points_measure(const double *points, size_t count, size_t width, double *means, double *scales)
{
    for (size_t i = 0; i < width; i++) {
        double origin = count > 0 ? points[i] : 0;
        double sum = 0;
        double squares = 0;
        for (size_t point = 0; point < count; point++) {
            sum += points[point * width + i] - origin;
            squares += (points[point * width + i] - origin) * (points[point * width + i] - origin);
        }
        double variance = (squares - sum * sum / (double)count) / (double)count;
        means[i] = origin + sum / (double)count;
        scales[i] = variance > 0 ? 1 / sqrt(variance) : 0;
    }
}

double *points_standardised(const double *points, size_t count, size_t width)
{
    g_autofree double *means = g_new0(double, width);
    g_autofree double *scales = g_new0(double, width);
    points_measure(points, count, width, means, scales);
    double *standard = g_new0(double, (count * width + 1));
    for (size_t point = 0; point < count; point++)
        for (size_t i = 0; i < width; i++)
            standard[point * width + i] = (points[point * width + i] - means[i]) * scales[i];
    return standard;
}

void cloud_free(cloud *cloud)
{
    filter_clear(&cloud->filter);
    g_free(cloud->values);
    g_free(cloud->rows);
    g_free(cloud->columns);
    g_free(cloud);
}
