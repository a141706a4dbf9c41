/* Outcomes that one source has and another never had. A rare one hardly moves a distance, yet may be a broken level. */
#pragma once

#include "stats/cloud.h"
#include "stats/summary.h"

/* What a source's rows held. `summaries` has one for each of the cloud's metrics. */
typedef struct outcomes {
    const cloud *cloud;
    const summary *summaries;
    json_t *categories; /* {metric: {name: true}} */
} outcomes;

void outcomes_add(outcomes *outcomes, const table *rows, const bool *passes);

/* Phrases like "solvable = 0". With a small baseline there are none, since it may lack common ones. */
json_t *outcomes_new_in(const outcomes *later, const outcomes *baseline, const json_t *metrics);
