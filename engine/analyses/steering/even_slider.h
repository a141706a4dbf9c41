/* Smoothed sliders: a slider whose travel is shared out by how much the metric changes, and not by the parameter. */
#pragma once

#include "base/json.h"

typedef struct curve_point {
    double value, mean;
    double error; /* the standard error of the mean */
} curve_point;

/* Adds to `curve` its `segments`, [{from, to, direction}], over each of which the metric only rises or only falls, and
 * its `slider`, [{share, value, mean}], between whose knots the slider is linear. Both are empty for a curve that is
 * flat to within its noise. The points all have a mean. */
void even_slider_describe(json_t *curve, const curve_point *points, size_t count);
