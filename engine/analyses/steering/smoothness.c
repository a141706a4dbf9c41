/* Smoothness (Cook and others, in Danesh): each metric against each parameter, with the others standing still. */
#include "analyses/printing.h"
#include "analyses/steering/sweep.h"

#include <math.h>

enum { MOST_POINTS = 100000 };

/* As a share of all that a curve rises and falls. */
static const double LARGE_JUMP = 0.1;

static const option OPTIONS[] = {
    {"parameter", OPTION_NAMES, "The parameters to sweep. Default: all that are not held.", .max = MAX_PARAMETERS},
    {"metric", OPTION_NAMES, "The metrics to follow; \"failed\" is the share of samples that fail.",
     .max = MAX_EXPERIMENT_METRICS},
    {"vary", OPTION_NAMES, "Held parameters to sweep as well.", .max = MAX_PARAMETERS},
    {"steps", OPTION_INTEGER, "How many even steps of each parameter to try; steep curves get more.", "21", 2, 201},
    {"samples", OPTION_INTEGER, "How many samples to take at each value.", "250", 2, 50000},
    SEEDS_OPTION,
    {NULL},
};

static experiment *plan(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = experiment_new(study, NULL, error);
    if (!experiment || !experiment_choose_parameters(experiment, study, json_object_get(study->options, "parameter"),
                                                     &(parameter_set){0}, 1, error))
        return NULL;
    size_t points =
        experiment->moved_count * experiment->metric_count * (size_t)json_get_integer(study->options, "steps", 0);
    return experiment_check_size("curves", points, "points", MOST_POINTS, error) ? g_steal_pointer(&experiment) : NULL;
}

static bool check(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    return experiment != NULL;
}

static void add_shape(json_t *curve, const parameter *swept, const GArray *defined, double rounding)
{
    const curve_point *points = &g_array_index(defined, curve_point, 0);
    size_t count = defined->len;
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
    double span = means.max - means.min > rounding ? means.max - means.min : 0;
    json_object_set_new(curve, "span", json_measure(count > 0 ? span : NAN));
    json_object_set_new(curve, "bend", json_measure(has_shape ? bend / span : NAN));
}

/* What is still coarse after refining is a jump, or as good as one. */
static void remark_on_jump(const experiment *experiment, const sweep *sweep, const GArray *curve, size_t metric)
{
    double travel = curve_travel(curve);
    for (size_t i = 0; sweep->parameter->type == PARAMETER_REAL && i + 1 < curve->len; i++) {
        const curve_point *from = &g_array_index(curve, curve_point, i);
        if (fabs(from[1].mean - from->mean) > LARGE_JUMP * travel && curve_is_coarse(curve, i, travel)) {
            sampler_remark(experiment->sampler,
                           "\"%s\" jumps from %.4g to %.4g as \"%s\" goes from %.6g to %.6g, so a smoothed slider is "
                           "not even there.",
                           experiment_metric_name(experiment, metric), from->mean, from[1].mean, sweep->parameter->name,
                           from->value, from[1].value);
            return;
        }
    }
}

/* A table of the even steps would not show it. */
static void remark_on_peak(const experiment *experiment, const sweep *sweep, const GArray *curve, size_t metric)
{
    summary even = {0};
    for (size_t i = 0; i < sweep->stops->len; i++) {
        const sweep_stop *stop = &g_array_index(sweep->stops, sweep_stop, i);
        double mean = summary_mean(&stop->measured[metric]);
        summary_add(&even, &mean, stop->row >= 0);
    }
    const curve_point *peak = NULL;
    double furthest = LARGE_JUMP * curve_travel(curve);
    for (size_t i = 0; i < curve->len; i++) {
        const curve_point *point = &g_array_index(curve, curve_point, i);
        double beyond = fmax(point->mean - even.max, even.min - point->mean) - point->error;
        if (beyond > furthest) {
            furthest = beyond;
            peak = point;
        }
    }
    if (peak)
        sampler_remark(experiment->sampler, "Between the even steps, \"%s\" reaches %.4g where \"%s\" is %.6g.",
                       experiment_metric_name(experiment, metric), peak->mean, sweep->parameter->name, peak->value);
}

/* `sparse` counts the even stops at which the metric was mostly undefined. */
static json_t *curve_of(const experiment *experiment, const sweep *sweep, size_t metric, size_t samples, size_t *sparse)
{
    json_t *points = json_array();
    json_t *refined = json_array();
    for (size_t i = 0; i < sweep->stops->len; i++) {
        const sweep_stop *stop = &g_array_index(sweep->stops, sweep_stop, i);
        json_t *point = json_pack("{s:o}", "value", setting_to_json(sweep->parameter, stop->value));
        if (stop->row >= 0)
            json_object_set_new(point, "row", json_integer(stop->row));
        json_object_update_new(point, summary_to_json(&stop->measured[metric]));
        if (is_mostly_undefined(&stop->measured[metric], samples)) {
            json_object_set_new(point, "mostly_undefined", json_true());
            *sparse += stop->row >= 0;
        }
        json_array_append_new(stop->row >= 0 ? points : refined, point);
    }
    json_t *curve = json_pack("{s:s, s:s, s:o, s:o}", "parameter", sweep->parameter->name, "metric",
                              experiment_metric_name(experiment, metric), "points", points, "refined", refined);
    g_autoptr(GArray) defined = sweep_curve(sweep, experiment, metric);
    add_shape(curve, sweep->parameter, defined, experiment_rounding(experiment, metric));
    remark_on_jump(experiment, sweep, defined, metric);
    remark_on_peak(experiment, sweep, defined, metric);
    return curve;
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    size_t samples = (size_t)json_get_integer(study->options, "samples", 0);
    size_t steps = (size_t)json_get_integer(study->options, "steps", 0);
    g_autoptr(GArray) sweeps = experiment ? sweeps_measure(experiment, steps, samples, error) : NULL;
    if (!sweeps || !experiment_conclude(experiment, error))
        return NULL;

    json_t *curves = json_array();
    size_t sparse[MAX_EXPERIMENT_METRICS] = {0};
    for (size_t i = 0; i < sweeps->len; i++)
        for (size_t metric = 0; metric < experiment->metric_count; metric++)
            json_array_append_new(
                curves, curve_of(experiment, &g_array_index(sweeps, sweep, i), metric, samples, &sparse[metric]));
    experiment_remark_on_sparse(experiment, sparse, "point");
    json_t *result = json_copy(json_array_get(curves, 0));
    json_object_update_new(result, json_pack("{s:o, s:I, s:I}", "curves", curves, "samples",
                                             (json_int_t)experiment->spent, "failed", (json_int_t)experiment->failed));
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
        bool is_sparse = json_get_flag(json_array_get(points, i), "mostly_undefined");
        g_string_append(line, isnan(mean) ? " " : is_sparse ? "?" : BARS[lround(share * (double)tallest)]);
    }
    return g_string_free(line, false);
}

static void print(const json_t *result, GString *text)
{
    json_auto_t *curves = json_deep_copy(json_object_get(result, "curves"));
    if (json_array_size(curves) == 1) {
        print_table(text, json_object_get(result, "points"),
                    (const char *const[]){"value", "mean", "sd", "count", NULL});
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
               "changes much, and a flat one is where the slider does nothing at these settings of the others.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
