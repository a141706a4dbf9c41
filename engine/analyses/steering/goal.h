/* What a tuning aims at, and how far a setting is from it. */
#pragma once

#include "analyses/steering/experiment.h"

enum { MAX_TARGETS = 32, MAX_AIMS = 2 * MAX_TARGETS, MAX_BUDGET = 100000000 };

/* One number to hit: a metric's mean, or its standard deviation. */
typedef struct aim {
    size_t metric; /* among the experiment's */
    bool is_spread;
    double value;
    double scale;            /* the metric's natural range or, without one, as much as the survey and the target span */
    double tolerance;        /* the miss that counts as reached, in the metric's own units; 0 until it is known */
    double unit;             /* a search measures misses in this, so that each target counts as its tolerance says */
    double grain;            /* the least that the seed was seen to change the metric by: 1 for a rare event */
    double outlier_variance; /* what the rare large values that the search met would add to the metric's variance */
    bool is_at_edge;         /* the target is 0, which the metric stays on one side of, and no tolerance was given */
} aim;

typedef struct goal {
    aim aims[MAX_AIMS];
    size_t count;
    double tolerance; /* as a share of a scale */
    bool has_spread, counts_failures;
} goal;

/* Reads the options "target", "tolerance" and "within". The first is {metric: 0.4, "0.4+-0.02" or {mean, sd}}, and its
 * metrics are the experiment's first ones, in order. */
bool goal_read(goal *goal, const experiment *experiment, const json_t *options, GError **error);

/* The options, with each target that was typed as text turned into a number or {mean, sd}. */
json_t *goal_options_as_read(const json_t *options);

/* Completes the aims from a survey: the summaries of `count` random settings. */
void goal_calibrate(goal *goal, const experiment *experiment, const summary *surveyed, size_t count);

/* `measured` has a summary for each of the experiment's metrics. NaN if there are too few values. */
double aim_reading(const aim *aim, const summary *measured);

static inline double aim_miss(const aim *aim, double reading)
{
    return (reading - aim->value) / aim->unit;
}

/* The Euclidean distance of one reading an aim: in scales for people, and in units for a search. Infinite if any
 * reading is undefined. */
double goal_distance(const goal *goal, const double *readings);
double goal_miss(const goal *goal, const double *readings);

/* What a search adds to the miss of a setting at which this share of the samples had no value. */
double goal_penalty(const goal *goal, double undefined_share);
