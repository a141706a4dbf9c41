/* Showing things to a person at a terminal. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* Prints text that may be a user's, with any control characters made harmless. */
void terminal_print(FILE *stream, const char *text);

/* Draws a job's progress on standard error, if that is a terminal. NULL rubs it out. */
void terminal_show_progress(const json_t *job);

/* The options of the plot that terminal_show_heat_map draws, for a job's first two metrics. NULL if it has no two. */
json_t *terminal_plot_options(const json_t *job);
void terminal_show_heat_map(const json_t *plot);
