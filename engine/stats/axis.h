/* One axis of a plot: a column, what its values look like, and the scale that suits them. */
#pragma once

#include "model/table.h"
#include "stats/scale.h"
#include "stats/subsample.h"
#include "stats/summary.h"

enum { AXIS_MAX_BINS = 200 };

typedef struct axis {
    size_t column;

    scale asked;    /* its range is NaN unless the caller chose one */
    interval cover; /* a range that is not chosen includes this, where it is not NaN */
    bool shows_tails, is_category;

    summary paired, unpaired; /* of the rows that have a value on the other axis too, and of the rest */
    subsample sample;         /* of the paired values */
    interval extent;          /* of the values, less any long tails */

    scale scale;
    size_t below, above; /* paired rows that lie outside the range */
    size_t histogram[AXIS_MAX_BINS];
} axis;

/* Reads the members of `spec` that begin with `name`, which is "x" or "y". With `fit`, a metric's natural bounds are
 * not shown unless the rows reach them. */
bool axis_from_json(axis *result, const batch *batch, const json_t *spec, const char *name, GError **error);

static inline bool axis_is_fixed(const axis *axis)
{
    return !isnan(axis->asked.range.low);
}

/* A scale with the range and lattice that suit the values so far. It is not yet aligned or prepared. */
scale axis_survey(axis *axis);

void axis_forget_rows(axis *axis);

/* {column, range, log, linear_below, step, choices, extent, below, above, count, mean, sd, min, max}. The last five are
 * of every row that has a value in this column, and so agree with the job's result. */
json_t *axis_to_json(const axis *axis, const batch *batch);

void axis_clear(axis *axis);
