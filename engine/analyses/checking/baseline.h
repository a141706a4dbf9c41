/* The old side of a diff, as a table that `era --metrics hash --csv` wrote. */
#pragma once

#include "analyses/analysis.h"

typedef struct baseline {
    const char *name;
    json_t *read;
    const json_t *rows;
} baseline;

bool baseline_open(baseline *opened, sampler *sampler, const study_source *source, GError **error);

/* The position of the column with this name, or -1. */
int baseline_column(const baseline *old, const char *name);

const char *baseline_cell(const baseline *old, size_t row, int column);

/* Adds a row to the batch with that row's seed, and with its settings in the columns that `varied` has. */
bool baseline_add_row(const baseline *old, size_t row, const settings *usual, const parameter_set *varied, batch *rows,
                      GError **error);

/* The parameters that differ between its rows. Remarks on any other that is not as `usual` has it. */
parameter_set baseline_varied(const baseline *old, sampler *sampler, const description *about, const settings *usual);

void baseline_clear(baseline *old);
