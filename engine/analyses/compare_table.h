/* The table of `compare` that goes into a paper: each metric's mean and standard deviation, by source. */
#pragma once

#include "base/json.h"

/* {csv, latex}, from a result's `sources`. It has the metrics that are in their `sds`. */
json_t *mean_table_of(const json_t *sources);
