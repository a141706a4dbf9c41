#pragma once

#include "analyses/analysis.h"

#define LAST_STAGE "finished"

/* The stages before the end, or NULL if the source is already cut short at one. */
const json_t *stages_of(const study_source *source);

/* The same source, as it is at the end of that stage. */
const study_source *stage_open(sampler *sampler, const study_source *source, const char *stage, GError **error);

/* The same rows of the source at another stage. NULL if it lacks one of their metrics. */
batch *stage_rows(const batch *rows, const study_source *staged);
