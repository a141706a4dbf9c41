/* Metrics that are worked out from a source's others, as the option "derive" writes them:
 *
 *     winding = log(path_length / width); pc_1 = 2 * density - 1
 *
 * A fitted metric and a principal component are both of this form, so each is an axis, a filter or a target like any
 * other metric. */
#pragma once

#include "sources/source.h"

/* Adds them to the description, after every other metric. */
bool derived_describe(source *source, const char *formulas, GError **error);

double derived_measure(made_row *row, rf_sample *sample, size_t index);
