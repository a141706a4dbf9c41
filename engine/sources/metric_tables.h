#pragma once

#include "model/description.h"

/* Adds a user's column as a metric. One whose name every table has already gets "table_" before it, and one that only
 * labels the rows is not a default. */
void metric_tables_describe(json_t *description, metric column);
