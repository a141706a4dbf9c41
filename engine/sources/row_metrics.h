/* The metrics that every generator has on request: `hash` and `seconds`. */
#pragma once

#include "sources/source.h"

/* Adds those that the source lacks, after all its others. */
void row_metrics_describe(source *source);

/* `index` counts from the first that was added. It may call rf_fail. */
double row_metrics_measure(made_row *row, rf_sample *sample, size_t index);
