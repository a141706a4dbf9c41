#include "analyses/steering/sweep.h"

#include "base/portable_math.h"

#include <math.h>

enum { MOST_HALVINGS = 12, MOST_ADDED = 48 };

/* Glances between the even steps get a small share of a stop's samples, and are left out if that would be costly. */
enum { GLANCES_A_STEP = 3, SAMPLES_A_GLANCE_SAMPLE = 100, FEWEST_SAMPLES_TO_GLANCE = 16 };

/* How far a smoothed slider may be from even, as a share of its travel. */
static const double UNEVENNESS = 0.025;
static const double SIGNIFICANT_ERRORS = 4;

static sweep_stop *stop_at(const sweep *sweep, size_t index)
{
    return &g_array_index(sweep->stops, sweep_stop, index);
}

GArray *sweep_curve(const sweep *sweep, const experiment *experiment, size_t metric)
{
    GArray *curve = g_array_new(false, false, sizeof(curve_point));
    for (size_t i = 0; i < sweep->stops->len; i++) {
        if (!stop_at(sweep, i)->measured)
            continue;
        const summary *here = &stop_at(sweep, i)->measured[metric];
        curve_point point = {
            stop_at(sweep, i)->value, summary_mean(here),
            hypotenuse(summary_deviation(here) / sqrt((double)here->count), experiment_rounding(experiment, metric))};
        if (here->count > 1)
            g_array_append_val(curve, point);
    }
    return curve;
}

double curve_travel(const GArray *curve)
{
    double travel = 0;
    for (size_t i = 1; i < curve->len; i++)
        travel += fabs(g_array_index(curve, curve_point, i).mean - g_array_index(curve, curve_point, i - 1).mean);
    return travel;
}

static double slope_after(const curve_point *point)
{
    return (point[1].mean - point->mean) / (point[1].value - point->value);
}

/* The kink is how much the change differs from what a neighbour's slope would give. A smooth curve strays from its
 * chord by an eighth of that, and a jump by half. */
bool curve_is_coarse(const GArray *curve, size_t index, double travel)
{
    const curve_point *from = &g_array_index(curve, curve_point, index);
    double slope = slope_after(from);
    double before = index > 0 ? slope_after(from - 1) : NAN;
    double after = index + 2 < curve->len ? slope_after(from + 1) : NAN;
    double change = fabs(from[1].mean - from->mean);
    double kink = fmin(fmax(fabs(slope - before), fabs(slope - after)) * (from[1].value - from->value), change);
    return kink > SIGNIFICANT_ERRORS * hypotenuse(from->error, from[1].error) &&
           kink / 8 * (1 + 3 * pow(kink / change, 2)) > UNEVENNESS * travel;
}

static int by_value(const void *one, const void *other)
{
    double difference = ((const sweep_stop *)one)->value - ((const sweep_stop *)other)->value;
    return (difference > 0) - (difference < 0);
}

static bool has_stop(const GArray *stops, double value)
{
    for (size_t i = 0; i < stops->len; i++)
        if (g_array_index(stops, sweep_stop, i).value == value)
            return true;
    return false;
}

/* Adds a stop, not yet measured, in the middle of each coarse stretch. */
static void halve_coarse_steps(sweep *sweep, const experiment *experiment, size_t most_stops)
{
    const parameter *swept = sweep->parameter;
    g_autoptr(GArray) added = g_array_new(false, false, sizeof(sweep_stop));
    for (size_t metric = 0; swept->type != PARAMETER_CHOICE && metric < experiment->metric_count; metric++) {
        g_autoptr(GArray) curve = sweep_curve(sweep, experiment, metric);
        double travel = curve_travel(curve);
        for (size_t i = 0; i + 1 < curve->len && sweep->stops->len + added->len < most_stops; i++) {
            const curve_point *from = &g_array_index(curve, curve_point, i);
            sweep_stop middle = {parameter_tidy(swept, (from->value + from[1].value) / 2), NULL, -1};
            if (curve_is_coarse(curve, i, travel) && !has_stop(sweep->stops, middle.value) &&
                !has_stop(added, middle.value))
                g_array_append_val(added, middle);
        }
    }
    g_array_append_vals(sweep->stops, added->data, added->len);
    g_array_sort(sweep->stops, by_value);
}

/* Every setting gets the same seeds, so that a curve shows the parameter and not luck. */
static batch *batch_of_same_seeds(experiment *experiment, size_t samples)
{
    batch *points = experiment_batch(experiment, samples);
    points->seed = experiment->model->seed;
    points->same_seeds = true;
    return points;
}

typedef struct glance {
    sweep *sweep;
    size_t step; /* the even stop before it */
    double value;
} glance;

/* Whether some metric lies well outside all that the stops on either side measured. */
static bool is_surprising(const glance *glance, const summary *measured, const experiment *experiment)
{
    for (size_t metric = 0; metric < experiment->metric_count; metric++) {
        const summary *before = &stop_at(glance->sweep, glance->step)->measured[metric];
        const summary *after = &stop_at(glance->sweep, glance->step + 1)->measured[metric];
        double mean = summary_mean(&measured[metric]);
        double beyond = fmax(mean - fmax(before->max, after->max), fmin(before->min, after->min) - mean);
        if (before->count == 0 || after->count == 0 || !(beyond > experiment_rounding(experiment, metric)))
            continue;
        g_autoptr(GArray) curve = sweep_curve(glance->sweep, experiment, metric);
        if (beyond > UNEVENNESS * curve_travel(curve))
            return true;
    }
    return false;
}

/* A narrow peak may leave no trace at the even steps. Adds a stop, not yet measured, where a glance finds one. */
static bool look_between_steps(GArray *sweeps, experiment *experiment, size_t samples, size_t most_stops,
                               GError **error)
{
    g_autoptr(batch) points = batch_of_same_seeds(experiment, MAX(samples / SAMPLES_A_GLANCE_SAMPLE, 1));
    g_autoptr(GArray) glances = g_array_new(false, false, sizeof(glance));
    for (size_t i = 0; i < sweeps->len; i++) {
        sweep *each = &g_array_index(sweeps, sweep, i);
        settings point = experiment->base;
        for (size_t step = 0; step + 1 < each->stops->len; step++) {
            double from = stop_at(each, step)->value;
            double to = stop_at(each, step + 1)->value;
            double last = from;
            for (int part = 1; part <= GLANCES_A_STEP; part++) {
                double value = parameter_tidy(each->parameter, from + (to - from) * part / (GLANCES_A_STEP + 1));
                if (value == last || value == to)
                    continue;
                last = point.values[each->position] = value;
                batch_add_point(points, point.values);
                g_array_append_vals(glances, &(glance){each, step, value}, 1);
            }
        }
    }
    if (glances->len == 0)
        return true;
    experiment->sampler->expect(experiment->sampler, experiment->spent + points->rows);
    g_autofree summary *measured = experiment_measure(experiment, points, TABLE_WORKING, error);
    for (size_t i = 0; measured && i < glances->len; i++) {
        const glance *each = &g_array_index(glances, glance, i);
        if (each->sweep->stops->len < most_stops &&
            is_surprising(each, measured + i * experiment->metric_count, experiment))
            g_array_append_vals(each->sweep->stops, &(sweep_stop){each->value, NULL, -1}, 1);
    }
    for (size_t i = 0; i < sweeps->len; i++)
        g_array_sort(g_array_index(sweeps, sweep, i).stops, by_value);
    return measured != NULL;
}

/* Measures the stops that have not been. `count` gets how many there were. */
static bool measure_stops(GArray *sweeps, experiment *experiment, size_t samples, size_t *count, GError **error)
{
    bool is_first = experiment->spent == 0;
    g_autoptr(batch) points = batch_of_same_seeds(experiment, samples);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (size_t i = 0; i < sweeps->len; i++) {
        const sweep *each = &g_array_index(sweeps, sweep, i);
        settings point = experiment->base;
        for (sweep_stop *stop = stop_at(each, 0); stop < stop_at(each, each->stops->len); stop++)
            if (!stop->measured) {
                stop->row = is_first ? (gint64)points->rows : -1;
                point.values[each->position] = stop->value;
                batch_add_point(points, point.values);
                g_ptr_array_add(waiting, stop);
            }
    }
    *count = waiting->len;
    if (waiting->len == 0)
        return true;
    experiment->sampler->expect(experiment->sampler, experiment->spent + points->rows);
    g_autofree summary *measured =
        experiment_measure(experiment, points, is_first ? TABLE_SHOWN : TABLE_WORKING, error);
    for (size_t i = 0; measured && i < waiting->len; i++)
        ((sweep_stop *)waiting->pdata[i])->measured =
            g_memdup2(measured + i * experiment->metric_count, experiment->metric_count * sizeof(summary));
    return measured != NULL;
}

static void clear_stop(void *stop)
{
    g_free(((sweep_stop *)stop)->measured);
}

static void clear_sweep(void *data)
{
    g_array_unref(((sweep *)data)->stops);
}

GArray *sweeps_measure(experiment *experiment, size_t steps, size_t samples, GError **error)
{
    g_autoptr(GArray) sweeps = g_array_new(false, false, sizeof(sweep));
    g_array_set_clear_func(sweeps, clear_sweep);
    for (size_t i = 0; i < experiment->moved_count; i++) {
        sweep next = {experiment_parameter(experiment, i), experiment->moved[i],
                      g_array_new(false, false, sizeof(sweep_stop))};
        g_array_set_clear_func(next.stops, clear_stop);
        g_autoptr(GArray) values = parameter_stops(next.parameter, steps);
        for (size_t j = 0; j < values->len; j++)
            g_array_append_vals(next.stops, &(sweep_stop){g_array_index(values, double, j)}, 1);
        g_array_append_val(sweeps, next);
    }
    size_t count;
    if (!measure_stops(sweeps, experiment, samples, &count, error) ||
        (samples >= FEWEST_SAMPLES_TO_GLANCE &&
         !look_between_steps(sweeps, experiment, samples, steps + MOST_ADDED / 2, error)))
        return NULL;
    for (int halvings = 0; halvings < MOST_HALVINGS && count > 0; halvings++) {
        for (size_t i = 0; i < sweeps->len; i++)
            halve_coarse_steps(&g_array_index(sweeps, sweep, i), experiment, steps + MOST_ADDED);
        if (!measure_stops(sweeps, experiment, samples, &count, error))
            return NULL;
    }
    return g_steal_pointer(&sweeps);
}
