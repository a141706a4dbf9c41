/* An experiment on what a generator carries from one sample to the next. */
#pragma once

#include "sources/source.h"

/* How many more rows it makes, twice, where the state turns out to matter. */
enum { CARRIED_STATE_ROWS = 12 };

/* Makes `rows` rows from the order's seed on: first each from the initial state, and then one after another with
 * nothing put back. The answer is
 *
 *     variables   the names of those that the second pass changed
 *     matters     whether the two passes made different rows
 *     is_chance   whether rows vary far more in the second, as with a private random number generator
 *     is_costly   whether the first pass was much the slower, as where a table is filled on first use */
json_t *carried_state_examine(source *source, rf_sample *sample, const row_order *order, size_t rows);
