/* Which rows to take of each source, for the analyses that look at whole ranges. */
#pragma once

#include "analyses/analysis.h"

/* clang-format off */
#define WHERE_OPTION \
    {"where", OPTION_TEXTS, "Only rows that meet this condition, such as 'density < 0.4 and style = \"wild\"'.", .max = 32}

#define RANGE_OPTIONS(usual_samples) \
    {"samples", OPTION_INTEGER, "How many samples to take: " usual_samples " of a generator, or every row of files.", NULL, 1, MAX_ROWS}, \
    SEEDS_OPTION, \
    WHERE_OPTION, \
    {"each", OPTION_LIST, "What differs for each source in turn: [{set, seed, samples, randomise, vary, solid, stage, ...}].", .max = MAX_SOURCES}
/* clang-format on */

/* The metrics that were asked for or else, by name, those that every source has and some source measures by default. */
json_t *range_metrics(const study *study, GError **error);

/* One source's rows. "set" applies to the sources that have the parameter, and "against" to all but the first. */
batch *range_batch(const study *study, size_t index, const json_t *metrics, size_t usual_samples, GError **error);

/* The option "where" as a list for filter_from_json. The metrics that it names are added to the batch. */
json_t *range_filters(const study *study, batch *rows, GError **error);

/* An analysis's `check`, where all that can be wrong is in the three above. */
bool range_check(const study *study, GError **error);
