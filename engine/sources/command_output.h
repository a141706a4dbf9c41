/* What a command printed, or wrote to {out}, as content. Its row has `printed`, or `files`: [{name, base64}]. */
#pragma once

#include "sources/source.h"

/* The output as a value: JSON if it is that, and otherwise text. It is NULL for a level file. It may call rf_fail. */
const json_t *command_output_value(rf_sample *sample, const json_t *row);

/* The level file's grid. `learner`, if not NULL, is a source that takes its tiles for its own. It may call rf_fail. */
const rf_grid *command_output_grid(rf_sample *sample, const json_t *row, const json_t *options, source *learner);
