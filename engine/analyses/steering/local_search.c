#include "analyses/steering/local_search.h"

#include <math.h>
#include <string.h>

/* One probe in this many is at the centre, if the fit can spare them. They show the noise apart from the curvature. */
enum { CENTRE_DIVISOR = 5 };

static const double LONGEST_STEP_IN_RADII = 2;
static const double LONG_STRIDES = 0.25;
static const double SLOPE_MEMORY = 0.4;

/* A slope, in units for a parameter's whole range, past which probes draw closer in proportion: a target may lie in
 * the first thousandth of a range, where the usual radius would blur it. */
static const double STEEP = 1.5;
static const double MOST_ZOOM = 1e6;

/* A fit is of no use, as near a pole or a cliff, if it leaves more than this many times the noise's variance, and that
 * excess is over half of the miss or of what the fit explains. */
static const double UNFIT_NOISES = 6;
static const double SMALL_MISS = 0.03, NEGLIGIBLE_MISS = 0.001;
static const double LEAST_CLOSER = 2, MOST_CLOSER = 8;

static const double LONG_TAIL_RATIO = 10, ROUNDED_ZERO_RATIO = 1e12;

static const double SIGNIFICANT_ERRORS = 3;

/* A move that changes the readings by less than this many units is not worth a round of its own. */
static const double SHORT_MOVE = 0.01;

/* How much of a change that the fit predicts may fail to come about. */
static const double DOUBT = 0.3;

local_search local_search_from(const attempt *start, const landscape *landscape, const goal *goal)
{
    local_search runner = {
        *start, {.doubt = INFINITY}, local_fit_new(landscape->sliding_count, goal->count), .memory = 1};
    if (landscape->trend)
        local_fit_recall(runner.fit, landscape->trend);
    for (size_t i = 0; i < goal->count; i++)
        runner.variances[i] = INFINITY;
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        runner.zooms[i] = 1;
        runner.reaches[i] = LONGEST_STEP_IN_RADII;
    }
    return runner;
}

static double radius_of(const local_search *runner, const probing *round, size_t index)
{
    const parameter *parameter = sliding_parameter(round->landscape, index);
    double radius = round->radius / runner->zooms[index];
    if (parameter->type == PARAMETER_REAL)
        return radius;
    return round->moves_whole_numbers ? fmax(radius, 1 / (parameter->max - parameter->min)) : 0;
}

static settings moved_by(const local_search *runner, const landscape *landscape, const double *shares)
{
    settings at = runner->attempt.at;
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        const parameter *moved = sliding_parameter(landscape, i);
        double *value = &at.values[landscape->sliding[i]];
        if (shares[i] != 0)
            *value = parameter_tidy_within(moved, *value + shares[i] * (moved->max - moved->min), 1 / runner->zooms[i]);
    }
    return at;
}

static double share_of(const local_search *runner, const landscape *landscape, size_t index)
{
    const parameter *moved = sliding_parameter(landscape, index);
    return (runner->attempt.at.values[landscape->sliding[index]] - moved->min) / (moved->max - moved->min);
}

static size_t centre_probes(const probing *round)
{
    size_t needed = PROBES_AN_UNKNOWN * (round->landscape->sliding_count + 1);
    return MIN(round->probes / CENTRE_DIVISOR, (round->probes - MIN(needed, round->probes)) / 2);
}

void local_search_add_probes(const local_search *runner, const probing *round, batch *points)
{
    for (size_t probe = 0; probe < centre_probes(round); probe++)
        batch_add_point(points, runner->attempt.at.values);
    double offsets[MAX_PARAMETERS] = {0};
    for (size_t probe = 0; probe < round->probes - centre_probes(round); probe++) {
        /* Opposite pairs keep the probes centred. */
        double inside[MAX_PARAMETERS];
        for (size_t i = 0; i < round->landscape->sliding_count; i++) {
            offsets[i] =
                probe % 2 ? -offsets[i] : (2 * rng_unit(&round->search->random) - 1) * radius_of(runner, round, i);
            /* Reflected, since probes that piled up at a bound would outvote the rest. */
            double share = share_of(runner, round->landscape, i);
            inside[i] = fmax(fmin(offsets[i], 2 * (1 - share) - offsets[i]), -2 * share - offsets[i]);
        }
        settings at = moved_by(runner, round->landscape, inside);
        batch_add_point(points, at.values);
    }
}

/* The probes that had a value for every aim. Each line is a probe's offsets, and then its misses. */
typedef struct probe_table {
    double *lines;
    size_t count, inputs, width;
    summary centre[MAX_AIMS];
} probe_table;

/* A few samples underestimate a standard deviation but not a variance, so a spread is fitted as its variance, along
 * the tangent of the square root at `typical`. */
static double miss_of(const aim *aim, const summary *measured, double typical)
{
    double reading = aim_reading(aim, measured);
    return aim_miss(aim, aim->is_spread && typical > 0 ? (reading * reading / typical + typical) / 2 : reading);
}

static double typical_spread(const probing *round, const summary *measured, const aim *aim)
{
    summary variances = {0};
    for (size_t probe = 0; aim->is_spread && probe < round->probes; probe++) {
        double variance = pow(aim_reading(aim, measured + probe * round->search->experiment->metric_count), 2);
        summary_add(&variances, &variance, 1);
    }
    return sqrt(summary_mean(&variances));
}

static void tabulate(const local_search *runner, const probing *round, const double *points, const summary *measured,
                     probe_table *table)
{
    const experiment *experiment = round->search->experiment;
    const goal *goal = &round->search->goal;
    double typical[MAX_AIMS];
    for (size_t i = 0; i < goal->count; i++)
        typical[i] = typical_spread(round, measured, &goal->aims[i]);
    for (size_t probe = 0; probe < round->probes; probe++) {
        double *line = table->lines + table->count * table->width;
        landscape_offsets(round->landscape, runner->attempt.at.values,
                          points + probe * experiment->about->parameter_count, line);
        double *misses = line + table->inputs;
        bool is_defined = true;
        for (size_t i = 0; i < goal->count; i++) {
            misses[i] = miss_of(&goal->aims[i], measured + probe * experiment->metric_count, typical[i]);
            is_defined &= isfinite(misses[i]) != 0;
        }
        for (size_t i = 0; is_defined && probe < centre_probes(round) && i < goal->count; i++)
            summary_add(&table->centre[i], &misses[i], 1);
        table->count += is_defined;
    }
}

static double length_of(const double *misses, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += misses[i] * misses[i];
    return sqrt(squares);
}

static double pure_noise(const probing *round, const probe_table *table, size_t aim)
{
    return fmax(round->landscape->noise[aim], pow(summary_deviation(&table->centre[aim]), 2));
}

/* Whether noise rules, the metric has no bound, and the centre's samples are of one sign and differ many times over. A
 * few such samples understate both its mean and its noise. */
static bool is_long_tailed(const probing *round, const probe_table *table, size_t index)
{
    const aim *aim = &round->search->goal.aims[index];
    const metric *aimed = experiment_metric(round->search->experiment, aim->metric);
    const summary *centre = &table->centre[index];
    double ratio = (aim->value + centre->max * aim->unit) / (aim->value + centre->min * aim->unit);
    ratio = ratio > 0 ? fmax(ratio, 1 / ratio) : 0;
    return round->landscape->is_noisy && !aim->is_spread && !isfinite(aimed->max - aimed->min) &&
           ratio > LONG_TAIL_RATIO && ratio < ROUNDED_ZERO_RATIO;
}

/* The miss where the runner stands. The fit's is the less noisy, but curvature bends it, and the centre's shows when.
 * What earlier rounds predicted and what this one measured are then weighed by how sure each is, unless they
 * plainly disagree. */
static double estimate_miss(local_search *runner, const probing *round, const probe_table *table, size_t index)
{
    const aim *aim = &round->search->goal.aims[index];
    double measured = runner->fit->levels[index];
    double count = (double)table->count;
    double noise = runner->fit->noise[index];
    double grain = aim->grain / aim->unit;
    /* By its own noise, a round that saw few rare events would seem the surest. */
    if (round->landscape->trend)
        noise = fmin(noise + grain * grain, round->landscape->trend->noise[index]);
    double variance = noise / count + pow(grain / count, 2);
    double at_centre = summary_mean(&table->centre[index]);
    double centre_variance = pure_noise(round, table, index) / (double)table->centre[index].count;
    if (fabs(at_centre - measured) > SIGNIFICANT_ERRORS * sqrt(centre_variance) &&
        !is_long_tailed(round, table, index)) {
        measured = at_centre;
        variance = centre_variance;
    }
    /* On a long tail a round that met no large value looks the surest, and would pull the estimate down. */
    double earlier = runner->variances[index];
    if (isfinite(earlier) && is_long_tailed(round, table, index))
        earlier = fmax(earlier, variance);
    runner->variances[index] = variance;
    double predicted = aim_miss(aim, runner->attempt.readings[index]);
    if (!isfinite(earlier) || variance == 0 ||
        fabs(measured - predicted) > SIGNIFICANT_ERRORS * sqrt(variance + earlier))
        return measured;
    runner->variances[index] = variance * earlier / (variance + earlier);
    return (measured * earlier + predicted * variance) / (variance + earlier);
}

/* Over 1 if the fit is of no use. */
static double lack_of_fit(const local_search *runner, const probing *round, const probe_table *table, double distance)
{
    double excess = 0;
    double explained = 0;
    for (size_t i = 0; i < runner->fit->outputs; i++) {
        if (is_long_tailed(round, table, i))
            continue;
        double noise = pure_noise(round, table, i);
        double bulge = summary_mean(&table->centre[i]) - runner->fit->levels[i];
        excess += fmax(fmax(runner->fit->noise[i] - UNFIT_NOISES * noise, 0),
                       bulge * bulge - pow(SIGNIFICANT_ERRORS, 2) * noise / (double)table->centre[i].count);
        explained += runner->fit->explained[i];
    }
    double yardstick = fmin(fmax(distance, SMALL_MISS), sqrt(explained));
    return table->centre[0].count > 1 && sqrt(excess) > NEGLIGIBLE_MISS ? 2 * sqrt(excess) / yardstick : 0;
}

static void look_closer(local_search *runner, double times)
{
    for (size_t i = 0; i < runner->fit->inputs; i++)
        runner->zooms[i] = fmin(runner->zooms[i] * CLAMP(times, LEAST_CLOSER, MOST_CLOSER), MOST_ZOOM);
    runner->memory = 0;
    runner->is_travelling = true;
}

/* Unless the miss here is within one probe's noise, for then the best of them was only lucky. */
static void go_to_best_probe(local_search *runner, const probing *round, const probe_table *table, double *misses)
{
    size_t aims = runner->fit->outputs;
    double noise = 0;
    for (size_t i = 0; i < aims; i++)
        noise += pure_noise(round, table, i);
    if (length_of(misses, aims) < sqrt(noise))
        return;
    const double *best = table->lines;
    for (const double *line = best; line < table->lines + table->count * table->width; line += table->width)
        best = length_of(line + table->inputs, aims) < length_of(best + table->inputs, aims) ? line : best;
    memcpy(misses, best + table->inputs, aims * sizeof *misses);
    for (size_t i = 0; i < aims; i++)
        runner->variances[i] = pure_noise(round, table, i);
    runner->attempt.at = moved_by(runner, round->landscape, best);
}

/* Takes back the last move if it made things plainly worse. Otherwise this is the place to come back to. */
static bool go_back(local_search *runner, double *misses)
{
    size_t aims = runner->fit->outputs;
    foothold *last = &runner->last;
    double doubt = 0;
    for (size_t i = 0; i < aims; i++)
        doubt += runner->variances[i];
    double loss = length_of(misses, aims) - length_of(last->misses, aims);
    if (!(loss > SMALL_MISS + SIGNIFICANT_ERRORS * sqrt(doubt + last->doubt))) {
        last->at = runner->attempt.at;
        last->doubt = doubt;
        memcpy(last->misses, misses, aims * sizeof *misses);
        return false;
    }
    runner->attempt.at = last->at;
    memcpy(misses, last->misses, aims * sizeof *misses);
    for (size_t i = 0; i < aims; i++)
        runner->variances[i] = last->doubt;
    last->doubt = INFINITY;
    return true;
}

/* Long steps that go back and forth are passing over a peak, which a line cannot show (Kesten's rule). */
static void adapt_reach(local_search *runner, size_t index, double stride)
{
    double agreement = stride * runner->strides[index];
    if (fabs(agreement) > LONG_STRIDES)
        runner->reaches[index] = fmin(runner->reaches[index] * (agreement < 0 ? 0.5 : 1.5), LONGEST_STEP_IN_RADII);
    runner->strides[index] = stride;
}

/* Where samples have no value, parameters that do not matter to the target drift to where they do. */
static void take_step(local_search *runner, const probing *round, bool has_gaps, double *misses)
{
    const landscape *landscape = round->landscape;
    double lowest[MAX_PARAMETERS];
    double highest[MAX_PARAMETERS];
    double step[MAX_PARAMETERS];
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        double share = share_of(runner, landscape, i);
        double reach = runner->reaches[i] * radius_of(runner, round, i);
        lowest[i] = -fmin(reach, share);
        highest[i] = fmin(reach, 1 - share);
        bool drifts = has_gaps && local_fit_steepness(runner->fit, i) == 0;
        step[i] = drifts ? CLAMP(landscape->safer[i], lowest[i], highest[i]) : 0;
        if (step[i] != 0)
            lowest[i] = highest[i] = 0;
    }
    runner->attempt.at = moved_by(runner, landscape, step);
    local_fit_step(runner->fit, lowest, highest, misses, step);
    runner->attempt.at = moved_by(runner, landscape, step);
    for (size_t i = 0; i < landscape->sliding_count; i++)
        adapt_reach(runner, i, step[i] == 0 ? 0 : step[i] / (runner->reaches[i] * radius_of(runner, round, i)));
}

/* Far from the target a slope counts for less, or a runner would crawl down a long tail. Wide probes would outweigh
 * close ones, so they are forgotten as fast as the runner zooms in. */
static void zoom_in(local_search *runner, const probing *round, double distance)
{
    runner->memory = SLOPE_MEMORY;
    for (size_t i = 0; !round->landscape->trend && i < runner->fit->inputs; i++) {
        double before = runner->zooms[i];
        double wanted = local_fit_steepness(runner->fit, i) / (STEEP * fmax(distance, 1));
        runner->zooms[i] = CLAMP(wanted, fmax(before / 2, 1), MOST_ZOOM);
        runner->memory = fmin(runner->memory, SLOPE_MEMORY * pow(before / runner->zooms[i], 2));
    }
}

/* `misses` are those here, and become those that are expected where it goes. */
static void move(local_search *runner, const probing *round, const probe_table *table, double *misses)
{
    size_t aims = runner->fit->outputs;
    double distance = length_of(misses, aims);
    double lack = lack_of_fit(runner, round, table, distance);
    if (go_back(runner, misses)) {
        look_closer(runner, LEAST_CLOSER);
    } else if (lack > 1) {
        look_closer(runner, sqrt(lack));
        go_to_best_probe(runner, round, table, misses);
    } else if (table->count > table->inputs + 1) {
        take_step(runner, round, table->count < round->probes && !round->search->goal.counts_failures, misses);
        zoom_in(runner, round, distance);
        for (size_t i = 0; i < aims; i++) {
            double change = fabs(misses[i] - runner->last.misses[i]);
            runner->is_travelling |= change > fmax(SHORT_MOVE, SIGNIFICANT_ERRORS * sqrt(runner->variances[i]));
            runner->variances[i] += pow(DOUBT * change, 2);
        }
    }
}

void local_search_advance(local_search *runner, const probing *round, const double *points, const summary *measured)
{
    const goal *goal = &round->search->goal;
    probe_table table = {.inputs = runner->fit->inputs, .width = runner->fit->inputs + goal->count};
    g_autofree double *lines = table.lines = g_malloc_n(round->probes * table.width, sizeof(double));
    tabulate(runner, round, points, measured, &table);
    runner->attempt.score = INFINITY;
    runner->is_travelling = false;
    if (table.count == 0)
        return;
    local_fit_add(runner->fit, lines, table.count, runner->memory);
    double misses[MAX_AIMS] = {0};
    for (size_t i = 0; i < goal->count; i++)
        misses[i] = estimate_miss(runner, round, &table, i);
    move(runner, round, &table, misses);
    for (size_t i = 0; i < goal->count; i++)
        runner->attempt.readings[i] = goal->aims[i].value + misses[i] * goal->aims[i].unit;
    runner->attempt.samples = round->probes;
    runner->attempt.defined = table.count;
    runner->attempt.score = attempt_score(&runner->attempt, goal);
}

void local_search_clear(void *runner)
{
    local_fit_free(((local_search *)runner)->fit);
}
