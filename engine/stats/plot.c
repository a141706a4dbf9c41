#include "stats/plot.h"

#include "stats/bins.h"
#include "stats/filter.h"

#include <math.h>

const option PLOT_OPTIONS[] = {
    {"x", OPTION_TEXT, "The column along the bottom.", .required = true},
    {"y", OPTION_TEXT, "The column up the side.", .required = true},
    {"shape", OPTION_CHOICE, "The shape of a bin. A column with few values gets squares, unless its range is given.",
     "hexagon", .choices = (const char *const[]){"hexagon", "square", NULL}},
    {"x_bins", OPTION_INTEGER, "The most bins across: exactly so many, with x_range.", "40", 1, AXIS_MAX_BINS},
    {"y_bins", OPTION_INTEGER, "The most lines of bins: exactly so many, with y_range.", "40", 1, AXIS_MAX_BINS},
    {"x_range", OPTION_LIST, "Exactly the range to show: [low, high].", .max = 2},
    {"y_range", OPTION_LIST, "Exactly the range to show: [low, high].", .max = 2},
    {"x_cover", OPTION_LIST, "A range to show at least: [low, high].", .max = 2},
    {"y_cover", OPTION_LIST, "A range to show at least: [low, high].", .max = 2},
    {"x_log", OPTION_FLAG, "A logarithmic axis, which is linear near 0 if it reaches 0."},
    {"y_log", OPTION_FLAG, "A logarithmic axis, which is linear near 0 if it reaches 0."},
    {"x_linear_below", OPTION_NUMBER, "The size below which a logarithmic axis is nearly linear. 0 chooses it.", NULL,
     0, 1e300},
    {"y_linear_below", OPTION_NUMBER, "The size below which a logarithmic axis is nearly linear. 0 chooses it.", NULL,
     0, 1e300},
    {"tails", OPTION_FLAG, "Show every row, even if a long tail squeezes the rest into a few bins."},
    {"fit", OPTION_FLAG, "Fit the axes to the rows, not to the metrics' natural bounds."},
    {"filters", OPTION_LIST, "Only rows that meet these conditions, each as text or as {column, min, max}."},
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

/* A hexagon needs two of a lattice's points each way. If that would make it this many times too large, squares are
 * used. */
static const double MOST_COARSENING = 2.5;

/* Choosing scales costs more than binning thousands of rows. While a run streams, and its rows stay in range, they are
 * chosen again only when the rows have grown this many times. */
enum { REFIT_GROWTH = 8 };

struct plot {
    batch *batch;
    axis x, y;
    bool wants_hexagons, has_hexagons;
    filter filter;
    bins *bins;
    size_t rows, matching, plotted, failed;
    size_t fitted_to; /* how many values the scales were chosen from */
    double products;  /* of the two values, each less its summary's origin */
};

static size_t values_seen(const plot *plot)
{
    return plot->x.paired.count + plot->x.unpaired.count + plot->y.unpaired.count;
}

static double coarsening(const axis *axis, const scale *scale)
{
    double points = axis_is_fixed(axis) ? 0 : scale_count_points(scale);
    return points > 0 ? fmax(1, 2 * scale->bins / points) : 1;
}

/* Chooses the scales that suit the rows so far. Gives true, and empties the bins, if rows would fall in other bins. */
static bool fit_scales(plot *plot)
{
    axis *axes[] = {&plot->x, &plot->y};
    scale scales[] = {axis_survey(&plot->x), axis_survey(&plot->y)};
    double coarser = fmax(coarsening(&plot->x, &scales[0]), coarsening(&plot->y, &scales[1]));
    bool hexagons = plot->wants_hexagons && coarser <= MOST_COARSENING;
    int multiple = hexagons ? 2 : 1;
    bool has_changed = !plot->bins || hexagons != plot->has_hexagons;
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++) {
        if (!axis_is_fixed(axes[i]))
            scale_align(&scales[i], scales[i].bins / (hexagons ? coarser : 1), multiple);
        scale_prepare(&scales[i], multiple);
        has_changed = has_changed || !scale_is_like(&axes[i]->scale, &scales[i]);
        axes[i]->scale = scales[i];
    }
    plot->has_hexagons = hexagons;
    plot->fitted_to = values_seen(plot);
    if (has_changed) {
        g_clear_pointer(&plot->bins, bins_free);
        plot->bins = bins_new(&plot->x, &plot->y, hexagons);
    }
    return has_changed;
}

plot *plot_new(batch *batch, const json_t *spec, GError **error)
{
    g_autoptr(plot) created = g_new0(plot, 1);
    created->batch = batch_ref(batch);
    created->wants_hexagons = g_str_equal(json_get_text(spec, "shape", ""), "hexagon");
    if (!axis_from_json(&created->x, batch, spec, "x", error) ||
        !axis_from_json(&created->y, batch, spec, "y", error) ||
        !filter_from_json(&created->filter, batch, json_object_get(spec, "filters"), error))
        return NULL;
    fit_scales(created);
    return g_steal_pointer(&created);
}

static void add_passing(plot *plot, table *table, const GArray *passing)
{
    const double *all_xs = table_column(table, plot->x.column);
    const double *all_ys = table_column(table, plot->y.column);
    g_autofree double *xs = g_new(double, table->rows + 1);
    g_autofree double *ys = g_new(double, table->rows + 1);
    g_autofree uint32_t *rows = g_new(uint32_t, table->rows + 1);
    g_autofree uint32_t *unpaired = g_new(uint32_t, table->rows + 1);
    size_t count = 0;
    for (guint i = 0; i < passing->len; i++) {
        uint32_t row = g_array_index(passing, uint32_t, i);
        xs[count] = all_xs[row];
        ys[count] = all_ys[row];
        rows[count] = (uint32_t)(table->first_row + row);
        unpaired[i - count] = row;
        count += !isunordered(all_xs[row], all_ys[row]);
    }
    summary_add_pairs(&plot->x.paired, &plot->y.paired, xs, ys, count, &plot->products);
    subsample_add(&plot->x.sample, xs, count);
    subsample_add(&plot->y.sample, ys, count);
    for (size_t i = 0; i < passing->len - count; i++) {
        summary_add(&plot->x.unpaired, all_xs + unpaired[i], 1);
        summary_add(&plot->y.unpaired, all_ys + unpaired[i], 1);
    }
    /* The first rows usually give the final scales, and then no second pass is needed. */
    if (plot->fitted_to == 0 && values_seen(plot) > 0)
        fit_scales(plot);
    plot->plotted += bins_add(plot->bins, xs, ys, rows, count);
    plot->matching += passing->len;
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

bool plot_refit(plot *plot, bool more_will_come)
{
    size_t beyond = plot->x.paired.count - plot->plotted;
    bool can_wait = more_will_come && beyond == 0 && values_seen(plot) < REFIT_GROWTH * plot->fitted_to;
    if (plot->fitted_to == values_seen(plot) || can_wait || !fit_scales(plot))
        return false;
    axis_forget_rows(&plot->x);
    axis_forget_rows(&plot->y);
    plot->rows = plot->matching = plot->plotted = plot->failed = 0;
    plot->products = 0;
    return true;
}

static double correlation(const plot *plot)
{
    const summary *x = &plot->x.paired;
    const summary *y = &plot->y.paired;
    return summary_covariance(x, y, plot->products) / (summary_deviation(x) * summary_deviation(y));
}

json_t *plot_to_json(const plot *plot)
{
    json_t *json =
        json_pack("{s:o, s:o, s:s, s:I, s:I, s:I, s:I, s:I, s:o}", "x", axis_to_json(&plot->x, plot->batch), "y",
                  axis_to_json(&plot->y, plot->batch), "shape", plot->has_hexagons ? "hexagon" : "square", "rows",
                  (json_int_t)plot->rows, "matching", (json_int_t)plot->matching, "plotted", (json_int_t)plot->plotted,
                  "beyond", (json_int_t)(plot->x.paired.count - plot->plotted), "failed", (json_int_t)plot->failed,
                  "correlation", json_measure(correlation(plot)));
    bins_describe(plot->bins, json);
    return json;
}

void plot_free(plot *plot)
{
    batch_unref(plot->batch);
    filter_clear(&plot->filter);
    axis_clear(&plot->x);
    axis_clear(&plot->y);
    g_clear_pointer(&plot->bins, bins_free);
    g_free(plot);
}
