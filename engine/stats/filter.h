/* Choosing rows by conditions, and by the ranges that their columns lie in. */
#pragma once

#include "base/expression.h"
#include "model/table.h"

enum { MAX_FILTERS = 32 };

typedef struct filter {
    size_t count;
    struct {
        size_t column;
        double min, max;
    } ranges[MAX_FILTERS];
    GPtrArray *conditions; /* of expression, over the batch's columns; NULL if there are none */
} filter;

/* From a list of conditions as text, and of ranges as {column, min, max}; and from the batch's own `where`. Both ends
 * of a range are included, and either may be left out. An undefined value never passes. */
bool filter_from_json(filter *result, const batch *batch, const json_t *json, GError **error);

/* Adds the metrics that these conditions read to the batch. */
bool filter_add_metrics(batch *batch, const json_t *conditions, GError **error);

/* For one condition or formula by itself. Its metrics must all be added before any is parsed. */
bool filter_add_metrics_of(batch *batch, const char *text, bool is_condition, GError **error);
expression *filter_parse(const batch *batch, const char *text, bool is_condition, GError **error);

/* Its value for each row, for g_free. */
double *filter_evaluate(const expression *expression, table *table);

static inline bool filter_is_empty(const filter *filter)
{
    return filter->count == 0 && !filter->conditions;
}

/* For each of the table's rows, whether it passes. It is for g_free. */
bool *filter_apply(const filter *filter, table *table);

/* The numbers, as uint32_t, of the table's rows that pass. */
GArray *filter_select(const filter *filter, table *table);

bool filter_equal(const filter *first, const filter *second);

void filter_clear(filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(filter, filter_clear)
