/* What the check of a tuned setting shows: whether each target was reached, was missed, or is lost in the noise. */
#pragma once

#include "analyses/steering/goal.h"

/* {reached, outcome, verdict, budget_needed, distance, targets: [{metric, of, target, tolerance, found, error, count,
 * reached, outcome}]}. The experiment has spent its whole budget. */
json_t *verdict_on(const goal *goal, const experiment *experiment, const examination *check);
