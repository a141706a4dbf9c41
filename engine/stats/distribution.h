/* What a result says of one metric: its summary and quantiles and, for a category, how many rows have each value. */
#pragma once

#include "model/description.h"
#include "stats/subsample.h"
#include "stats/summary.h"

typedef struct distribution {
    const metric *metric;
    summary summary;
    subsample sample;
    size_t *counts;   /* one for each of the metric's choices */
    json_t *unlisted; /* {text: rows}, of those that the last choice counts; or NULL */
} distribution;

/* `metric` may be NULL for a plain number. `rows` is the most that will be added, and `among` is how many distributions
 * share the memory for quantiles. */
distribution *distribution_new(const metric *metric, size_t rows, size_t among);

/* Undefined values are left out. */
void distribution_add(distribution *distribution, const double *values, size_t count);

/* Says what a value that has been added as OTHER_CATEGORY really was. */
void distribution_name_unlisted(distribution *distribution, const char *text);

/* Whether the quantiles come from every value, and not from a subsample. */
static inline bool distribution_is_exact(const distribution *distribution)
{
    return distribution->sample.halvings == 0;
}

/* {count, mean, sd, min, max, median, p05, p95} and, for a category, counts: {value: rows}. */
json_t *distribution_to_json(const distribution *distribution);

void distribution_free(distribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(distribution, distribution_free)
