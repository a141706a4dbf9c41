/* Cases that checks have found, as they are remembered: [{requirement, seed, parameters, is_own}]. */
#pragma once

#include "base/json.h"

/* Those of a check's result that are not among `known`, as many as there is room for. */
json_t *known_cases_new_in(const json_t *result, const json_t *known);
