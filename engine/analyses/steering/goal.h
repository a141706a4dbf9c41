/* What a tuning aims at, and how far a setting is from it. */
#pragma once

#include "analyses/steering/rig.h"

enum { MAX_TARGETS = 32, MAX_AIMS = 2 * MAX_TARGETS };

/* One number to hit: a metric's mean, or its standard deviation. */
typedef struct aim {
    size_t metric; /* among the rig's */
    bool is_spread;
    double value;
    double scale; /* misses are measured in this, so that metrics in different units count alike */
} aim;

typedef struct goal {
    aim aims[MAX_AIMS];
    size_t count;
    bool has_spread, counts_failures;
} goal;

/* `targets` is {metric: 0.4, "0.4+-0.02" or {mean, sd}}, and its metrics are the rig's first ones, in order. */
bool goal_read(goal *goal, const rig *rig, const json_t *targets, GError **error);

/* A metric's scale is its natural range or, without one, four standard deviations of what the rig has seen. */
void goal_set_scales(goal *goal, const rig *rig);

/* `measured` has a summary for each of the rig's metrics. NaN if there are too few values. */
double aim_reading(const aim *aim, const summary *measured);
double aim_standard_error(const aim *aim, const summary *measured);

/* The Euclidean distance, in scales, of one reading an aim. Infinite if any is undefined. */
double goal_distance(const goal *goal, const double *readings);

/* What a search adds to the distance of a setting at which this share of the samples had no value. */
double goal_penalty(const goal *goal, double undefined_share);

/* {reached, distance, verdict, targets: [{metric, of, target, found, error, reached}]} */
json_t *goal_judge(const goal *goal, const rig *rig, const summary *measured, double tolerance);
