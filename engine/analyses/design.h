/* Rows that the user lists: [{seed, parameter: value...}]. */
#pragma once

#include "model/batch.h"

/* A parameter that a row leaves out is as `set` has it, and a missing seed is the row's number. Metrics are passed
 * over, so that the rows of a result can be given again. */
bool design_add_rows(batch *rows, const json_t *design, const json_t *set, GError **error);
