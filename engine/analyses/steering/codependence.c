/* Codependence (Cook and others, in Danesh): a metric over two parameters at once, and how far the effect of one
 * depends on the other. */
#include "analyses/printing.h"
#include "analyses/steering/experiment.h"

#include <math.h>

enum { MOST_CELLS = 2000000, FITTING_PASSES = 20, PRINTED_PAIRS = 30 };

static const option OPTIONS[] = {
    {"parameter", OPTION_NAMES, "The parameters to pair with each other. Default: all that are not held.",
     .max = MAX_PARAMETERS},
    {"metric", OPTION_NAMES, "The metrics to follow; \"failed\" is the share of samples that fail.",
     .max = MAX_EXPERIMENT_METRICS},
    {"vary", OPTION_NAMES, "Held parameters to pair as well.", .max = MAX_PARAMETERS},
    {"steps", OPTION_INTEGER, "How many values of each parameter to try.", "9", 2, 101},
    {"samples", OPTION_INTEGER, "How many samples to take at each pair of values.", "40", 2, 50000},
    SEEDS_OPTION,
    {NULL},
};

static GArray *stops_of(const study *study, const experiment *experiment, size_t index)
{
    return parameter_stops(experiment_parameter(experiment, index),
                           (size_t)json_get_integer(study->options, "steps", 0));
}

static size_t count_cells(const study *study, const experiment *experiment)
{
    size_t cells = 0;
    size_t stops_before = 0;
    for (size_t i = 0; i < experiment->moved_count; i++) {
        g_autoptr(GArray) stops = stops_of(study, experiment, i);
        cells += stops_before * stops->len;
        stops_before += stops->len;
    }
    return cells;
}

static experiment *plan(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = experiment_new(study, NULL, error);
    if (!experiment || !experiment_choose_parameters(experiment, study, json_object_get(study->options, "parameter"),
                                                     &(parameter_set){0}, 2, error))
        return NULL;
    size_t cells = count_cells(study, experiment) * experiment->metric_count;
    return experiment_check_size("surfaces", cells, "cells", MOST_CELLS, error) ? g_steal_pointer(&experiment) : NULL;
}

static bool check(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    return experiment != NULL;
}

typedef struct surface {
    size_t width, height;
    double *heights; /* a line after another; NaN where undefined */
    double noise;    /* the sum of the heights' own variances */
} surface;

/* Takes the mean out of `count` heights that lie `stride` apart. Gives whether any had a value. */
static bool level(double *heights, size_t count, size_t stride)
{
    summary seen = {0};
    for (size_t i = 0; i < count; i++)
        summary_add(&seen, &heights[i * stride], 1);
    for (size_t i = 0; i < count; i++)
        heights[i * stride] -= summary_mean(&seen);
    return seen.count > 0;
}

/* The chi-squared value that noise passes once in 10,000 times (Wilson and Hilferty). Among dozens of pairs, a lower
 * bar would put some at the top by luck. */
static double rarely_by_chance(double freedom)
{
    static const double DEVIATIONS = 3.72;
    double variance = 2 / (9 * freedom);
    return freedom > 0 ? freedom * pow(1 - variance + DEVIATIONS * sqrt(variance), 3) : 0;
}

/* What is left of the surface when each parameter's own effect is taken out is their interaction. Noise leaves some
 * too, so what it would leave is not counted, and nor is anything that it might have left. */
static void add_score(json_t *pair, surface *surface)
{
    size_t cells = surface->width * surface->height;
    summary whole = {0};
    summary_add(&whole, surface->heights, cells);
    double lines = 0;
    /* One pass is exact unless some cells are undefined. */
    for (int pass = 0; pass < (whole.count == cells ? 1 : FITTING_PASSES); pass++) {
        lines = 0;
        for (size_t y = 0; y < surface->height; y++)
            lines += level(surface->heights + y * surface->width, surface->width, 1);
        for (size_t x = 0; x < surface->width; x++)
            lines += level(surface->heights + x, surface->height, surface->width);
    }
    summary left = {0};
    summary_add(&left, surface->heights, cells);
    double count = (double)whole.count;
    double freedom = fmax(count - lines + 1, 0);
    double noise = surface->noise / count;
    double squares = pow(summary_deviation(&left), 2) * (count - 1);
    double interaction = squares > noise * rarely_by_chance(freedom) ? squares - noise * freedom : 0;
    double total = pow(summary_deviation(&whole), 2) * (count - 1);
    json_object_set_new(pair, "score", json_measure(total > 0 ? interaction / total : 0));
    json_object_set_new(pair, "size", json_measure(count > 0 ? sqrt(interaction / count) : 0));
}

/* Gives the number of cells in which the metric was mostly undefined. */
static size_t add_surface(json_t *pair, const experiment *experiment, const summary *measured, size_t metric,
                          size_t samples)
{
    json_t *sparse = json_array();
    surface surface = {json_array_size(json_object_get(pair, "x_values")),
                       json_array_size(json_object_get(pair, "y_values"))};
    g_autofree double *heights = surface.heights = g_new(double, surface.width *surface.height);
    json_t *means = json_array();
    for (size_t y = 0; y < surface.height; y++) {
        json_t *line = json_array();
        for (size_t cell = y * surface.width; cell < (y + 1) * surface.width; cell++) {
            const summary *here = &measured[cell * experiment->metric_count + metric];
            heights[cell] = here->count > 1 ? summary_mean(here) : NAN;
            if (here->count > 1)
                surface.noise += pow(summary_deviation(here), 2) / (double)here->count +
                                 pow(experiment_rounding(experiment, metric), 2);
            if (is_mostly_undefined(here, samples))
                json_array_append_new(sparse, json_pack("[I, I]", (json_int_t)(cell % surface.width), (json_int_t)y));
            json_array_append_new(line, json_measure(summary_mean(here)));
        }
        json_array_append_new(means, line);
    }
    add_score(pair, &surface);
    json_object_set_new(pair, "means", means);
    json_object_set_new(pair, "mostly_undefined", sparse);
    return json_array_size(sparse);
}

static json_t *stops_to_json(const parameter *parameter, const GArray *stops)
{
    json_t *values = json_array();
    for (guint i = 0; i < stops->len; i++)
        json_array_append_new(values, setting_to_json(parameter, g_array_index(stops, double, i)));
    return values;
}

typedef struct findings {
    GPtrArray *pairs;
    size_t sparse[MAX_EXPERIMENT_METRICS];
} findings;

static bool measure_pair(const study *study, experiment *experiment, size_t x, size_t y, findings *found,
                         GError **error)
{
    g_autoptr(GArray) across = stops_of(study, experiment, x);
    g_autoptr(GArray) up = stops_of(study, experiment, y);
    g_autoptr(batch) points = experiment_batch(experiment, (size_t)json_get_integer(study->options, "samples", 0));
    settings point = experiment->base;
    for (guint cell = 0; cell < across->len * up->len; cell++) {
        point.values[experiment->moved[x]] = g_array_index(across, double, cell % across->len);
        point.values[experiment->moved[y]] = g_array_index(up, double, cell / across->len);
        batch_add_point(points, point.values);
    }
    g_autofree summary *measured =
        experiment_measure(experiment, points, experiment->moved_count == 2 ? TABLE_SHOWN : TABLE_WORKING, error);
    for (size_t metric = 0; measured && metric < experiment->metric_count; metric++) {
        json_t *pair =
            json_pack("{s:s, s:s, s:s, s:o, s:o}", "x", experiment_parameter(experiment, x)->name, "y",
                      experiment_parameter(experiment, y)->name, "metric", experiment_metric_name(experiment, metric),
                      "x_values", stops_to_json(experiment_parameter(experiment, x), across), "y_values",
                      stops_to_json(experiment_parameter(experiment, y), up));
        found->sparse[metric] += add_surface(pair, experiment, measured, metric, points->repeats);
        g_ptr_array_add(found->pairs, pair);
    }
    return measured != NULL;
}

static int by_falling_score(const void *one, const void *other)
{
    double difference =
        json_get_number(*(json_t *const *)other, "score", 0) - json_get_number(*(json_t *const *)one, "score", 0);
    return (difference > 0) - (difference < 0);
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    if (!experiment)
        return NULL;
    study->sampler->expect(study->sampler,
                           count_cells(study, experiment) * (size_t)json_get_integer(study->options, "samples", 0));
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    findings found = {pairs};
    for (size_t x = 0; x < experiment->moved_count; x++)
        for (size_t y = x + 1; y < experiment->moved_count; y++)
            if (!measure_pair(study, experiment, x, y, &found, error))
                return NULL;
    if (!experiment_conclude(experiment, error))
        return NULL;
    experiment_remark_on_sparse(experiment, found.sparse, "cell");
    g_ptr_array_sort(pairs, by_falling_score);
    json_t *sorted = json_array();
    for (guint i = 0; i < pairs->len; i++)
        json_array_append(sorted, pairs->pdata[i]);
    return json_pack("{s:o, s:I, s:I}", "pairs", sorted, "samples", (json_int_t)experiment->spent, "failed",
                     (json_int_t)experiment->failed);
}

static void print(const json_t *result, GString *text)
{
    const json_t *pairs = json_object_get(result, "pairs");
    json_auto_t *first = json_array();
    for (size_t i = 0; i < MIN(json_array_size(pairs), PRINTED_PAIRS); i++)
        json_array_append(first, json_array_get(pairs, i));
    print_table(text, first, (const char *const[]){"x", "y", "metric", "score", "size", NULL});
    if (json_array_size(pairs) > PRINTED_PAIRS)
        g_string_append_printf(text, "--json has the other %zu.\n", json_array_size(pairs) - PRINTED_PAIRS);
}

const analysis CODEPENDENCE_ANALYSIS = {
    .name = "codependence",
    .summary = "Find the pairs of parameters in which one changes what the other does.",
    .reading = "The score is the share of the surface's variation that neither parameter explains alone: at 0 their "
               "effects add up, as far as the noise lets it be seen, and the higher it is, the more one changes what "
               "the other does.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
