/* What the check of a tuned setting shows: whether each target was reached, was missed, or is lost in the noise. */
#pragma once

#include "analyses/steering/goal.h"

/* The samples of one setting, on seeds that the search never saw. */
typedef struct fresh_check {
    const summary *measured; /* one for each of the rig's metrics */
    size_t samples, failed;
} fresh_check;

/* {reached, outcome, verdict, budget_needed, distance, targets: [{metric, of, target, tolerance, found, error, count,
 * reached, outcome}]}. The rig has spent its whole budget. */
json_t *verdict_on(const goal *goal, const rig *rig, const fresh_check *check);
