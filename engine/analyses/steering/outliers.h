/* Rare large values that a search met. Its check is a ninth as long and may meet none, yet they can move the mean. */
#pragma once

#include "analyses/steering/goal.h"

typedef struct outlier {
    size_t metric;
    double value;
    settings at;
} outlier;

/* Adds the batch's highest and lowest value of each aimed metric, if it stands far from the rest. */
void outliers_collect(GArray *outliers, const goal *goal, const experiment *experiment, const batch *points,
                      const summary *measured);

/* Spends a little of a check of `samples` to tell luck from the effect of a setting, and sets each aim's
 * `outlier_variance`. */
bool outliers_weigh(const GArray *outliers, goal *goal, experiment *experiment, size_t samples, GError **error);
