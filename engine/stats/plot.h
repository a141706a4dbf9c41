/* An expressive range: how many rows fall in each bin of two columns. It is fed a run's tables one after another.
 *
 * Square (column, line) spans one bin each way from its corner. Hexagon (column, line) is centred on that corner, and
 * odd lines are moved half a bin to the right:
 *
 *     line 1      o   o   o
 *     line 0    o   o   o   o
 */
#pragma once

#include "base/options.h"
#include "model/table.h"

typedef struct plot plot;

extern const option PLOT_OPTIONS[];

/* `spec` has been checked against PLOT_OPTIONS. */
plot *plot_new(batch *batch, const json_t *spec, GError **error);

/* A table_visitor. */
bool plot_add(table *table, void *plot, GError **error);

/* A table_visitor for a GPtrArray of plots. It feeds those that are due this table, and neighbours with the same
 * filters share the work of applying them. */
bool plots_add(table *table, void *context, GError **error);

/* The first row that the plot has not seen. */
size_t plot_next_row(const plot *plot);

/* If the rows so far call for other scales, takes those, forgets every row and gives true. */
bool plot_refit(plot *plot, bool more_will_come);

/* {x, y, shape, rows, matching, plotted, beyond, failed, correlation, cells}. Of the rows, `matching` pass the filters;
 * of those that have both values, `plotted` are in the bins and `beyond` outside the ranges. `cells` is flat: column,
 * line, count and an example row for each bin that is not empty. Counts have fractions where rows are spread. */
json_t *plot_to_json(const plot *plot);

void plot_free(plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plot, plot_free)
