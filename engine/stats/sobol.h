/* One factor's Sobol indices for one output, by Saltelli's and Jansen's estimators. A trial is the output at two
 * unrelated inputs, A and B, and at A with this one factor taken from B. */
#pragma once

#include "base/json.h"

/* Trials are summed in groups, and the bootstrap resamples the groups, so no trial need be kept. */
enum { SOBOL_GROUPS = 64 };

typedef struct sobol_sums {
    double count, outputs, squares, changes, products, squared_changes;
} sobol_sums;

/* A zeroed one is empty. */
typedef struct sobol {
    bool has_origin;
    double origin; /* sums about a value that has occurred keep their digits */
    sobol_sums groups[SOBOL_GROUPS];
} sobol;

/* A trial with an undefined value is left out. */
void sobol_add(sobol *sobol, size_t group, double at_a, double at_b, double at_mixed);

/* {first, first_interval, total, total_interval}, with 95% intervals; nulls for an output that does not vary. */
json_t *sobol_to_json(const sobol *sobol);
