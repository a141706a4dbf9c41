/* The statistics of a run, taken as its tables go by. */
#pragma once

#include "analyses/sampler.h"

/* Measures a batch as one of the job's tables, and gives {samples, failed, metrics: {name: distribution}, failures}.
 * It is an error if no row succeeds, and a generator whose first rows all fail is stopped early. */
json_t *range_summary_run(sampler *sampler, const study_source *source, batch *batch, GError **error);

/* The same, of rows that have been measured already. */
json_t *range_summary_of(sampler *sampler, const study_source *source, const table *rows, GError **error);

/* Whether a generator whose first rows went like this is given up on. */
bool range_summary_is_hopeless(size_t rows, size_t failed, size_t timed_out);

/* It says nothing if none failed. */
void range_summary_remark_on_failures(sampler *sampler, size_t failed, size_t rows);

void range_summary_print(const json_t *result, GString *text);
