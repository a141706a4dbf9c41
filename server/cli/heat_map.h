/* An expressive range, drawn in a terminal. */
#pragma once

#include "base/json.h"

/* The options of the plot that heat_map_show draws, for a job's first two metrics. NULL if it has no two. */
json_t *heat_map_plot_options(const json_t *job, const json_t *command_options);

/* `samples` is how many rows the job had, which may be more than were kept to plot. */
void heat_map_show(const json_t *plot, gint64 samples);
