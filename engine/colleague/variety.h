/* Varied suggestions, by MAP-Elites: a grid over two measures, with the best map found for each of its cells. */
#pragma once

#include "colleague/draft.h"
#include "colleague/preferences.h"

/* Ended by NULL. */
extern const char *const VARIETY_MEASURES[];

/* {x, y: {measure, range}, side, elites: [{column, line, x, y, ...}]}, with each elite as features_report has it. */
json_t *variety_search(const draft *draft, const cell_set *area, const preferences *preferences, const char *x,
                       const char *y);
