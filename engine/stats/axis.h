/* One axis of a plot: a column, the range that is shown, and what the rows along it look like. */
#pragma once

#include "base/table.h"
#include "stats/summary.h"

enum { AXIS_MAX_BINS = 200 };

typedef struct axis {
    size_t column;
    double low, high;
    bool is_padded;               /* around the only value so far */
    bool is_fixed;                /* the caller chose the range */
    double cover_low, cover_high; /* a range that is not fixed includes these, unless they are NaN */
    int bins;
    summary summary;
    size_t histogram[AXIS_MAX_BINS];
} axis;

/* Reads the members of `spec` that begin with `name`, which is "x" or "y". With `fit`, a metric's natural bounds are
 * not shown unless the rows reach them. */
bool axis_from_json(axis *result, const batch *batch, const json_t *spec, const char *name, GError **error);

/* Widens the range to round numbers around the values seen. Gives true if it changed. */
bool axis_fit(axis *axis);

void axis_forget_rows(axis *axis);

/* {column, range, histogram, count, mean, sd, min, max} */
json_t *axis_to_json(const axis *axis, const batch *batch);
