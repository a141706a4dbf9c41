/* One parameter's way through its range, and each metric's curve along it. Where a curve is too steep to be read off
 * the even steps, more values are measured between them. */
#pragma once

#include "analyses/steering/even_slider.h"
#include "analyses/steering/experiment.h"

typedef struct sweep_stop {
    double value;
    summary *measured; /* one for each of the experiment's metrics */
    gint64 row;        /* its first in the run's table; -1 for a stop that was added */
} sweep_stop;

typedef struct sweep {
    const parameter *parameter;
    size_t position; /* in the description */
    GArray *stops;   /* by rising value */
} sweep;

/* A sweep for each parameter that the experiment moves. Every stop has `samples` samples, from the same seeds. */
GArray *sweeps_measure(experiment *experiment, size_t steps, size_t samples, GError **error);

/* The stops at which the metric has a mean and a spread, as curve_point. */
GArray *sweep_curve(const sweep *sweep, const experiment *experiment, size_t metric);

/* Whether the slider through these points may be uneven between this one and the next. */
bool curve_is_coarse(const GArray *curve, size_t index, double travel);

/* How far the curve rises and falls in all. */
double curve_travel(const GArray *curve);
