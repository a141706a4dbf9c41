#include "analyses/steering/goal.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double DEVIATIONS_A_SCALE = 4;
static const double USUAL_TOLERANCE = 0.01;

/* A scale is at most this many times its target, so that by default a mean must be within 5%. A spread is measured less
 * exactly, and must be within 10%. */
static const double TARGETS_A_SCALE = 5;
static const double SPREADS_A_SCALE = 10;

/* Among several targets, a small one counts at most this many times what its range says. A search would otherwise give
 * up all the others for a thousandth of a bounded metric. */
static const double MOST_WEIGHT = 8;
static const double RESOLVED_ERRORS = 3;

/* The share of random settings that are taken to be near a target. */
static const double NEAR_SHARE = 0.1;

static const double FIRST_GAP_PENALTY = 0.03;
static const double GAP_PENALTY = 0.17;

/* The spread is NaN if none is given. */
static bool read_numbers(const json_t *target, double *mean, double *spread)
{
    *mean = json_is_number(target) ? json_number_value(target) : json_get_number(target, "mean", NAN);
    *spread = json_get_number(target, "sd", NAN);
    if (json_is_object(target))
        return !isnan(*mean) && json_object_size(target) == (isnan(*spread) ? 1U : 2U);
    if (!json_is_string(target))
        return !isnan(*mean);
    g_auto(GStrv) parts = g_regex_split_simple("\\s*(?:±|\\+/?-)\\s*", json_string_value(target), 0, 0);
    guint count = g_strv_length(parts);
    return (count == 1 || (count == 2 && text_to_number(parts[1], spread))) && text_to_number(parts[0], mean);
}

json_t *goal_options_as_read(const json_t *options)
{
    json_t *read = json_deep_copy(options);
    const char *name;
    json_t *target;
    json_object_foreach(json_object_get(options, "target"), name, target) {
        double mean;
        double spread;
        if (json_is_string(target) && read_numbers(target, &mean, &spread))
            json_object_set_new(json_object_get(read, "target"), name,
                                isnan(spread)
                                    ? json_measure(mean)
                                    : json_pack("{s:o, s:o}", "mean", json_measure(mean), "sd", json_measure(spread)));
    }
    return read;
}

static bool check_possible(const metric *metric, double mean, double spread, GError **error)
{
    if (mean < metric->min || mean > metric->max)
        return fail(error, ERROR_INPUT, "The target %s for \"%s\" is impossible: that metric is never %s %s.",
                    number_text(mean).text, metric->name, mean < metric->min ? "below" : "above",
                    number_text(mean < metric->min ? metric->min : metric->max).text);
    if (spread < 0)
        return fail(error, ERROR_INPUT, "The spread of \"%s\" cannot be negative.", metric->name);
    double widest = sqrt((metric->max - mean) * (mean - metric->min));
    if (spread > widest)
        return fail(error, ERROR_INPUT,
                    "The spread %s for \"%s\" is impossible: about a mean of %s, its bounds allow at most %.3g.",
                    number_text(spread).text, metric->name, number_text(mean).text, widest);
    return true;
}

static bool read_tolerances(goal *goal, const experiment *experiment, const json_t *within, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i <= goal->aims[goal->count - 1].metric; i++)
        g_ptr_array_add(names, (char *)experiment_metric_name(experiment, i));
    const char *name;
    json_t *given;
    json_object_foreach((json_t *)within, name, given) {
        int metric = names_require(name, names, "target", error);
        if (metric < 0)
            return false;
        double tolerance;
        double spread;
        if (!read_numbers(given, &tolerance, &spread) || !isnan(spread) || tolerance <= 0)
            return fail(error, ERROR_INPUT, "The tolerance for \"%s\" must be a number above 0.", name);
        for (aim *aim = goal->aims; aim < goal->aims + goal->count; aim++)
            if (aim->metric == (size_t)metric)
                aim->tolerance = tolerance;
    }
    return true;
}

bool goal_read(goal *goal, const experiment *experiment, const json_t *options, GError **error)
{
    *goal = (struct goal){.tolerance = json_get_number(options, "tolerance", USUAL_TOLERANCE)};
    size_t index = 0;
    const char *name;
    json_t *target;
    json_object_foreach(json_object_get(options, "target"), name, target) {
        double mean;
        double spread;
        if (!read_numbers(target, &mean, &spread))
            return fail(error, ERROR_INPUT,
                        "The target for \"%s\" must be a number, or a number and its spread, such as 0.4+-0.02.", name);
        if (!check_possible(experiment_metric(experiment, index), mean, spread, error))
            return false;
        goal->aims[goal->count++] = (aim){index, false, mean};
        if (!isnan(spread))
            goal->aims[goal->count++] = (aim){index, true, spread};
        goal->has_spread |= !isnan(spread);
        goal->counts_failures |= experiment->columns[index] == batch_failed_column(experiment->model);
        index++;
    }
    return read_tolerances(goal, experiment, json_object_get(options, "within"), error);
}

/* What a survey shows of one aim. */
typedef struct outlook {
    double near_miss;  /* a tenth of the settings that miss do so by less */
    double near_noise; /* the standard deviation at such a setting */
    double grain;
    bool has_both_signs; /* a tenth of the settings lie on each side of 0 */
} outlook;

static outlook outlook_of(const aim *aim, const experiment *experiment, const summary *surveyed, size_t count)
{
    g_autofree double *misses = g_new(double, count);
    size_t missed = 0;
    size_t negative = 0;
    for (size_t i = 0; i < count; i++) {
        double reading = aim_reading(aim, surveyed + i * experiment->metric_count);
        misses[missed] = fabs(reading - aim->value);
        missed += misses[missed] > 0;
        negative += reading < 0;
    }
    size_t near = (size_t)(NEAR_SHARE * (double)missed);
    double near_miss = missed > 0 ? gsl_stats_select(misses, 1, missed, near) : 0;

    summary ranges = {0};
    summary variances = {0};
    for (size_t i = 0; i < count; i++) {
        const summary *all = surveyed + i * experiment->metric_count;
        double range = all[aim->metric].max - all[aim->metric].min;
        double variance = pow(summary_deviation(&all[aim->metric]), 2);
        summary_add(&ranges, &range, range > 0);
        summary_add(&variances, &variance, fabs(aim_reading(aim, all) - aim->value) <= near_miss);
    }
    return (outlook){near_miss, sqrt(summary_mean(&variances)), ranges.min,
                     negative > near && negative + near < missed};
}

static double scale_of(const aim *aim, const metric *aimed, const summary *seen)
{
    double beyond = aim->is_spread ? 0 : fabs(aim->value - summary_mean(seen));
    double scale = isfinite(aimed->max - aimed->min) ? aimed->max - aimed->min
                                                     : fmax(DEVIATIONS_A_SCALE * summary_deviation(seen), beyond);
    return scale > 0 ? scale : aim->value != 0 ? fabs(aim->value) : 1;
}

/* A person measures a miss against the target itself. A target of 0 has no size, and nor has one that only happens to
 * be near 0, so there the nearer random settings stand in for it. */
static double own_scale_of(const aim *aim, const outlook *seen)
{
    double size = aim->value == 0 || seen->has_both_signs ? fmax(fabs(aim->value), seen->near_miss) : fabs(aim->value);
    return size > 0 ? size * (aim->is_spread ? SPREADS_A_SCALE : TARGETS_A_SCALE) : INFINITY;
}

void goal_calibrate(goal *goal, const experiment *experiment, const summary *surveyed, size_t count)
{
    for (aim *aim = goal->aims; aim < goal->aims + goal->count; aim++) {
        const metric *aimed = experiment_metric(experiment, aim->metric);
        outlook seen = outlook_of(aim, experiment, surveyed, count);
        aim->grain = seen.grain;
        aim->scale = scale_of(aim, aimed, &experiment->overall[aim->metric]);
        if (aim->tolerance > 0) {
            aim->unit = aim->tolerance / USUAL_TOLERANCE;
            continue;
        }
        aim->unit = fmin(aim->scale, own_scale_of(aim, &seen));
        aim->tolerance = goal->tolerance * aim->unit;
        aim->is_at_edge = aim->value == 0 && !seen.has_both_signs;
        /* Other targets are not given up for an exactness that the noise would hide. */
        double resolved = RESOLVED_ERRORS * seen.near_noise / sqrt((double)experiment->spent) / USUAL_TOLERANCE;
        double least = fmax(resolved, isfinite(aimed->max - aimed->min) ? aim->scale / MOST_WEIGHT : 0);
        if (goal->count > 1)
            aim->unit = fmin(fmax(aim->unit, least), aim->scale);
    }
}

double aim_reading(const aim *aim, const summary *measured)
{
    return aim->is_spread ? summary_deviation(&measured[aim->metric]) : summary_mean(&measured[aim->metric]);
}

static double distance_in(bool is_in_units, const goal *goal, const double *readings)
{
    double squares = 0;
    for (const aim *aim = goal->aims; aim < goal->aims + goal->count; aim++)
        squares += pow((*readings++ - aim->value) / (is_in_units ? aim->unit : aim->scale), 2);
    return isnan(squares) ? INFINITY : sqrt(squares);
}

double goal_distance(const goal *goal, const double *readings)
{
    return distance_in(false, goal, readings);
}

double goal_miss(const goal *goal, const double *readings)
{
    return distance_in(true, goal, readings);
}

double goal_penalty(const goal *goal, double undefined_share)
{
    return goal->counts_failures ? 0 : (FIRST_GAP_PENALTY + GAP_PENALTY * undefined_share) * undefined_share;
}
