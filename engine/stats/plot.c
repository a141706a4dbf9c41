#include "stats/plot.h"

#include "stats/axis.h"
#include "stats/filter.h"

#include <math.h>
#include <string.h>

const option PLOT_OPTIONS[] = {
    {"x", OPTION_TEXT, "The column along the bottom.", .required = true},
    {"y", OPTION_TEXT, "The column up the side.", .required = true},
    {"shape", OPTION_CHOICE, "The shape of a bin.", "hexagon",
     .choices = (const char *const[]){"hexagon", "square", NULL}},
    {"x_bins", OPTION_INTEGER, "How many bins there are across.", "40", 1, AXIS_MAX_BINS},
    {"y_bins", OPTION_INTEGER, "How many lines of bins there are.", "40", 1, AXIS_MAX_BINS},
    {"x_range", OPTION_LIST, "Exactly the range to show: [low, high].", .max = 2},
    {"y_range", OPTION_LIST, "Exactly the range to show: [low, high].", .max = 2},
    {"x_cover", OPTION_LIST, "A range to show at least: [low, high].", .max = 2},
    {"y_cover", OPTION_LIST, "A range to show at least: [low, high].", .max = 2},
    {"fit", OPTION_FLAG, "Fit the axes to the rows, not to the metrics' natural bounds."},
    {"filters", OPTION_LIST, "Only rows within these ranges: [{column, min, max}]."},
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

typedef struct cell {
    uint32_t count, example;
} cell;

struct plot {
    batch *batch;
    axis x, y;
    bool hexagons;
    filter filter;
    cell *cells;
    size_t rows, plotted, failed;
    double products; /* of the two values, each less its summary's origin */
};

static size_t cells_a_line(const plot *plot)
{
    return (size_t)plot->x.bins + 1;
}

static size_t cell_count(const plot *plot)
{
    return cells_a_line(plot) * ((size_t)plot->y.bins + 2);
}

plot *plot_new(batch *batch, const json_t *spec, GError **error)
{
    g_autoptr(plot) created = g_new0(plot, 1);
    created->batch = batch_ref(batch);
    created->hexagons = g_str_equal(json_get_text(spec, "shape", ""), "hexagon");
    if (!axis_from_json(&created->x, batch, spec, "x", error) ||
        !axis_from_json(&created->y, batch, spec, "y", error) ||
        !filter_from_json(&created->filter, batch, json_object_get(spec, "filters"), error))
        return NULL;
    created->cells = g_new0(cell, cell_count(created));
    return g_steal_pointer(&created);
}

/* The nearer of two candidates: one on an even line and one on an odd. Lines are √3/2 of a bin apart. */
static size_t hexagon_at(double across, double up, size_t cells_a_line)
{
    int even_column = (int)(across + 0.5);
    int even_line = (int)(up / 2 + 0.5) * 2;
    int odd_column = (int)across;
    int odd_line = (int)(up / 2) * 2 + 1;
    double to_even = (across - even_column) * (across - even_column) + 0.75 * (up - even_line) * (up - even_line);
    double to_odd =
        (across - odd_column - 0.5) * (across - odd_column - 0.5) + 0.75 * (up - odd_line) * (up - odd_line);
    size_t even = (size_t)even_line * cells_a_line + (size_t)even_column;
    size_t odd = (size_t)odd_line * cells_a_line + (size_t)odd_column;
    return odd + (even - odd) * (to_even <= to_odd);
}

static void bin_points(plot *plot, const double *xs, const double *ys, const uint32_t *rows, size_t count)
{
    axis *x = &plot->x;
    axis *y = &plot->y;
    double x_scale = x->bins / (x->high - x->low);
    double y_scale = y->bins / (y->high - y->low);
    size_t stride = cells_a_line(plot);
    double products = plot->products;
    for (size_t i = 0; i < count; i++) {
        products += (xs[i] - x->summary.origin) * (ys[i] - y->summary.origin);
        double across = (xs[i] - x->low) * x_scale;
        double up = (ys[i] - y->low) * y_scale;
        if (!(across >= 0 && xs[i] <= x->high && across < x->bins + 0.5 && up >= 0 && ys[i] <= y->high &&
              up < y->bins + 0.5))
            continue;
        int column = MIN((int)across, x->bins - 1);
        int line = MIN((int)up, y->bins - 1);
        x->histogram[column]++;
        y->histogram[line]++;
        cell *bin =
            &plot->cells[plot->hexagons ? hexagon_at(across, up, stride) : (size_t)line * stride + (size_t)column];
        if (bin->count++ == 0)
            bin->example = rows[i];
        plot->plotted++;
    }
    plot->products = products;
}

static void add_passing(plot *plot, table *table, const GArray *passing)
{
    const double *all_xs = table_column(table, plot->x.column);
    const double *all_ys = table_column(table, plot->y.column);
    g_autofree double *xs = g_new(double, table->rows + 1);
    g_autofree double *ys = g_new(double, table->rows + 1);
    g_autofree uint32_t *rows = g_new(uint32_t, table->rows + 1);
    size_t count = 0;
    for (guint i = 0; i < passing->len; i++) {
        uint32_t row = g_array_index(passing, uint32_t, i);
        xs[count] = all_xs[row];
        ys[count] = all_ys[row];
        rows[count] = (uint32_t)(table->first_row + row);
        count += !isunordered(all_xs[row], all_ys[row]);
    }
    summary_add(&plot->x.summary, xs, count);
    summary_add(&plot->y.summary, ys, count);
    if (plot->plotted == 0 && plot->x.summary.count == count) {
        axis_fit(&plot->x);
        axis_fit(&plot->y);
    }
    bin_points(plot, xs, ys, rows, count);
    for (guint i = 0; i < table->notes->len; i++)
        plot->failed += g_array_index(table->notes, row_note, i).failure != NULL;
    plot->rows = table->first_row + table->rows;
}

bool plot_add(table *table, void *context, GError **error)
{
    g_autoptr(GArray) passing = filter_select(&((plot *)context)->filter, table);
    add_passing(context, table, passing);
    return true;
}

bool plots_add(table *table, void *context, GError **error)
{
    const GPtrArray *plots = context;
    g_autoptr(GArray) passing = NULL;
    const filter *applied = NULL;
    for (guint i = 0; i < plots->len; i++) {
        plot *each = plots->pdata[i];
        if (each->rows != table->first_row)
            continue;
        if (!applied || !filter_equal(applied, &each->filter)) {
            g_clear_pointer(&passing, g_array_unref);
            passing = filter_select(&each->filter, table);
            applied = &each->filter;
        }
        add_passing(each, table, passing);
    }
    return true;
}

size_t plot_next_row(const plot *plot)
{
    return plot->rows;
}

bool plot_refit(plot *plot)
{
    bool x_changed = axis_fit(&plot->x);
    if (!axis_fit(&plot->y) && !x_changed)
        return false;
    axis_forget_rows(&plot->x);
    axis_forget_rows(&plot->y);
    memset(plot->cells, 0, cell_count(plot) * sizeof *plot->cells);
    plot->rows = plot->plotted = plot->failed = 0;
    plot->products = 0;
    return true;
}

static double correlation(const plot *plot)
{
    const summary *x = &plot->x.summary;
    const summary *y = &plot->y.summary;
    double covariance = (plot->products - x->sum * y->sum / (double)x->count) / ((double)x->count - 1);
    return covariance / (summary_deviation(x) * summary_deviation(y));
}

json_t *plot_to_json(const plot *plot)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < cell_count(plot); i++) {
        size_t fields[] = {i % cells_a_line(plot), i / cells_a_line(plot), plot->cells[i].count,
                           plot->cells[i].example};
        for (size_t field = 0; plot->cells[i].count > 0 && field < G_N_ELEMENTS(fields); field++)
            json_array_append_new(cells, json_integer((json_int_t)fields[field]));
    }
    return json_pack("{s:o, s:o, s:s, s:I, s:I, s:I, s:o, s:o}", "x", axis_to_json(&plot->x, plot->batch), "y",
                     axis_to_json(&plot->y, plot->batch), "shape", plot->hexagons ? "hexagon" : "square", "rows",
                     (json_int_t)plot->rows, "plotted", (json_int_t)plot->plotted, "failed", (json_int_t)plot->failed,
                     "correlation", json_measure(correlation(plot)), "cells", cells);
}

void plot_free(plot *plot)
{
    batch_unref(plot->batch);
    g_free(plot->cells);
    g_free(plot);
}
