/* Choosing rows by the ranges that their columns lie in. */
#pragma once

#include "model/table.h"

enum { MAX_FILTERS = 32 };

typedef struct filter {
    size_t count;
    struct {
        size_t column;
        double min, max;
    } ranges[MAX_FILTERS];
} filter;

/* From [{column, min, max}]. Both ends are included, and either may be left out. An undefined value never passes. */
bool filter_from_json(filter *result, const batch *batch, const json_t *json, GError **error);

/* For each of the table's rows, whether it passes. It is for g_free. */
bool *filter_apply(const filter *filter, table *table);

/* The numbers, as uint32_t, of the table's rows that pass. */
GArray *filter_select(const filter *filter, table *table);

bool filter_equal(const filter *first, const filter *second);
