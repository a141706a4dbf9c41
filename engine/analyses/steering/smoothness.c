/* Smoothness (Cook and others, in Danesh): each metric against each parameter, with the others standing still. */
#include "analyses/printing.h"
#include "analyses/steering/even_slider.h"
#include "analyses/steering/rig.h"

#include <math.h>

enum { MOST_POINTS = 100000 };

static const option OPTIONS[] = {
    {"parameter", OPTION_NAMES, "The parameters to sweep. Default: all that are not held.", .max = MAX_PARAMETERS},
    {"metric", OPTION_NAMES, "The metrics to follow; \"failed\" is the share of samples that fail.",
     .max = MAX_RIG_METRICS},
    {"vary", OPTION_NAMES, "Held parameters to sweep as well.", .max = MAX_PARAMETERS},
    {"steps", OPTION_INTEGER, "How many values of each parameter to try.", "21", 2, 201},
    {"samples", OPTION_INTEGER, "How many samples to take at each value.", "250", 2, 50000},
    {NULL},
};

static rig *plan(const study *study, GError **error)
{
    g_autoptr(rig) rig = rig_new(study, NULL, error);
    if (!rig || !rig_choose_parameters(rig, study, json_object_get(study->options, "parameter"), 0, 1, error))
        return NULL;
    size_t points = rig->moved_count * rig->metric_count * (size_t)json_get_integer(study->options, "steps", 0);
    return rig_check_size("curves", points, "points", MOST_POINTS, error) ? g_steal_pointer(&rig) : NULL;
}

static bool check(const study *study, GError **error)
{
    g_autoptr(rig) rig = plan(study, error);
    return rig != NULL;
}

/* One parameter's part of the batch. */
typedef struct sweep {
    const parameter *parameter;
    GArray *stops;
    size_t first_point, repeats;
} sweep;

static void add_shape(json_t *curve, const parameter *swept, const curve_point *points, size_t count)
{
    summary means = {0};
    double bend = 0;
    for (size_t i = 0; i < count; i++) {
        const curve_point *last = &points[count - 1];
        double along = (points[i].value - points->value) / (last->value - points->value);
        bend = fmax(bend, fabs(points->mean + along * (last->mean - points->mean) - points[i].mean));
        summary_add(&means, &points[i].mean, 1);
    }
    bool is_ordered = swept->type == PARAMETER_REAL || swept->type == PARAMETER_INT;
    even_slider_describe(curve, points, is_ordered ? count : 0);
    bool has_shape = json_array_size(json_object_get(curve, "segments")) > 0;
    json_object_set_new(curve, "span", json_measure(count > 0 ? means.max - means.min : NAN));
    json_object_set_new(curve, "bend", json_measure(has_shape ? bend / (means.max - means.min) : NAN));
}

static json_t *curve_of(const rig *rig, const sweep *sweep, const summary *measured, size_t metric)
{
    json_t *points = json_array();
    g_autofree curve_point *defined = g_new(curve_point, sweep->stops->len);
    size_t count = 0;
    for (size_t i = 0; i < sweep->stops->len; i++) {
        double value = g_array_index(sweep->stops, double, i);
        const summary *here = &measured[(sweep->first_point + i) * rig->metric_count + metric];
        json_t *point = json_pack("{s:o, s:I}", "value", setting_to_json(sweep->parameter, value), "row",
                                  (json_int_t)(sweep->first_point + i) * (json_int_t)sweep->repeats);
        json_object_update_new(point, summary_to_json(here));
        json_array_append_new(points, point);
        if (here->count > 1)
            defined[count++] =
                (curve_point){value, summary_mean(here), summary_deviation(here) / sqrt((double)here->count)};
    }
    json_t *curve = json_pack("{s:s, s:s, s:o}", "parameter", sweep->parameter->name, "metric",
                              rig_metric_name(rig, metric), "points", points);
    add_shape(curve, sweep->parameter, defined, count);
    return curve;
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(rig) rig = plan(study, error);
    if (!rig)
        return NULL;
    g_autoptr(batch) points = rig_batch(rig, (size_t)json_get_integer(study->options, "samples", 0));
    points->same_seeds = true;
    g_autoptr(GPtrArray) stops = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < rig->moved_count; i++) {
        GArray *values = parameter_stops(rig_parameter(rig, i), (size_t)json_get_integer(study->options, "steps", 0));
        g_ptr_array_add(stops, values);
        settings point = rig->base;
        for (guint j = 0; j < values->len; j++) {
            point.values[rig->moved[i]] = g_array_index(values, double, j);
            batch_add_point(points, point.values);
        }
    }
    study->sampler->expect(study->sampler, points->rows);
    g_autofree summary *measured = rig_measure(rig, points, TABLE_SHOWN, error);
    if (!measured || !rig_conclude(rig, error))
        return NULL;

    json_t *curves = json_array();
    for (size_t i = 0, first_point = 0; i < rig->moved_count; i++) {
        sweep sweep = {rig_parameter(rig, i), stops->pdata[i], first_point, points->repeats};
        for (size_t metric = 0; metric < rig->metric_count; metric++)
            json_array_append_new(curves, curve_of(rig, &sweep, measured, metric));
        first_point += sweep.stops->len;
    }
    json_t *result = json_copy(json_array_get(curves, 0));
    json_object_update_new(result, json_pack("{s:o, s:I, s:I}", "curves", curves, "samples", (json_int_t)rig->spent,
                                             "failed", (json_int_t)rig->failed));
    return result;
}

static char *sparkline(const json_t *points, double span)
{
    static const char *const BARS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t tallest = G_N_ELEMENTS(BARS) - 1;
    double lowest = INFINITY;
    for (size_t i = 0; i < json_array_size(points); i++)
        lowest = fmin(lowest, json_get_number(json_array_get(points, i), "mean", NAN));
    GString *line = g_string_new("");
    for (size_t i = 0; i < json_array_size(points); i++) {
        double mean = json_get_number(json_array_get(points, i), "mean", NAN);
        double share = span > 0 ? fmin((mean - lowest) / span, 1) : 0;
        g_string_append(line, isnan(mean) ? " " : BARS[lround(share * (double)tallest)]);
    }
    return g_string_free(line, false);
}

static void print(const json_t *result, GString *text)
{
    json_auto_t *curves = json_deep_copy(json_object_get(result, "curves"));
    if (json_array_size(curves) == 1) {
        print_table(text, json_object_get(result, "points"), (const char *const[]){"value", "mean", "sd", NULL});
        g_string_append_c(text, '\n');
    }
    size_t index;
    json_t *curve;
    json_array_foreach(curves, index, curve) {
        g_autofree char *line = sparkline(json_object_get(curve, "points"), json_get_number(curve, "span", 0));
        json_object_set_new(curve, "curve", json_string(line));
    }
    print_table(text, curves, (const char *const[]){"parameter", "metric", "span", "bend", "curve", NULL});
}

const analysis SMOOTHNESS_ANALYSIS = {
    .name = "smoothness",
    .summary = "Follow each metric as each parameter goes from one end of its range to the other.",
    .reading = "A straight line is a slider that behaves as people expect; a steep stretch is where a small move "
               "changes much, and a flat one is where the slider does nothing.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
