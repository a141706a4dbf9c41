/* What became of each place between a base world and one changed world. */
#pragma once

#include "analyses/worlds/pairing.h"
#include "analyses/worlds/space.h"

typedef struct change {
    const space *space;
    const size_t *axes; /* the two dimensions that shift is measured in */
    const study_world *base, *changed;
    const GArray *pairs; /* of pair: rows of the two worlds' spools */
} change;

/* Shows the pairs as a table of the job. */
bool change_show(const change *change, const study *study, GError **error);

/* {name, table, paired, appeared, vanished, mean_shift, median_shift, max_shift, trend, metric_changes, flows, top} */
json_t *change_summarise(const change *change, const study *study, size_t table_index);
