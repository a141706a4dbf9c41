/* Writing a weighted sum of metrics as the option "derive" reads it. */
#pragma once

#include "base/json.h"

/* "2 * density - 0.5". `weights` has one for each name and then the constant. It is for g_free. */
char *formula_of_sum(const json_t *names, const double *weights);
