/* A generator's metric function may give a number, a category's text, or an object of several values. Each value is a
 * column. A function's fields are those in its description's "fields", or else what it gave for the first samples. */
#pragma once

#include "sources/source.h"

/* Puts the columns in place of the functions in the source's description. */
void metric_columns_describe(source *source);

double metric_columns_measure(source *source, rf_sample *sample, content content, size_t column);
