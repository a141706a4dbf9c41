/* A cloud: rows as points, for statistics that need them all at once. It is fed a run's tables, and past its capacity
 * keeps a random sample of their rows. Rows with an undefined value are left out. */
#pragma once

#include "base/random.h"
#include "stats/filter.h"

typedef struct cloud {
    size_t width, count;
    double *values;          /* [point * width + column] */
    size_t *rows;            /* the table's row for each point */
    size_t whole, undefined; /* how many rows passed the filter, with every value and without */
    size_t capacity;
    size_t *columns;
    filter filter;
    rng random;
} cloud;

/* `names` are the columns to keep, and `filters` may be NULL. */
cloud *cloud_new(const batch *batch, const json_t *names, const json_t *filters, size_t capacity, GError **error);

/* A table_visitor. */
bool cloud_add(table *table, void *cloud, GError **error);

static inline const double *cloud_point(const cloud *cloud, size_t point)
{
    return cloud->values + point * cloud->width;
}

/* The mean of `count` points, and what to multiply by for a standard deviation of 1 (dividing by n). The scale of a
 * constant column is 0. */
void points_measure(const double *points, size_t count, size_t width, double *means, double *scales);

/* A copy of the points, standardised so. It is for g_free. */
double *points_standardised(const double *points, size_t count, size_t width);

static inline double points_squared_distance(const double *first, const double *second, size_t width)
{
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += (first[i] - second[i]) * (first[i] - second[i]);
    return sum;
}

void cloud_free(cloud *cloud);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cloud, cloud_free)
