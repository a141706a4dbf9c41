#include "analyses/steering/landscape.h"

#include <math.h>

enum { WIDEST_RACED_RANGE = 9, NEAREST_FOR_NOISE = 32, INTERPOLATED_A_START = 8, SETTINGS_AN_UNKNOWN = 10 };
enum { MOST_KIN_COMPARED = 256 };

/* Starts differ by this share of some parameter's range. */
static const double DISTINCT = 0.3;

/* A line fits the survey if it leaves no more than this many times the variance of pure noise. */
static const double WITHIN_NOISE = 1.3;
static const double MOSTLY_NOISE = 1.6;

/* The same among the quieter settings, which are few enough to need more allowance. */
static const double WITHIN_QUIET_NOISE = 4;

/* A start that is read off a line through two settings is doubted by this share of the way along it. */
static const double BEND = 0.03;

static bool slides(const parameter *parameter)
{
    return parameter->type == PARAMETER_REAL ||
           (parameter->type == PARAMETER_INT && parameter->max - parameter->min > WIDEST_RACED_RANGE);
}

landscape landscape_of(const experiment *experiment)
{
    landscape made = {.about = experiment->about};
    for (size_t i = 0; i < experiment->moved_count; i++)
        if (slides(experiment_parameter(experiment, i)))
            made.sliding[made.sliding_count++] = experiment->moved[i];
    return made;
}

void landscape_offsets(const landscape *landscape, const double *from, const double *to, double *offsets)
{
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        const parameter *moved = sliding_parameter(landscape, i);
        offsets[i] = (to[landscape->sliding[i]] - from[landscape->sliding[i]]) / (moved->max - moved->min);
    }
}

static attempt *attempt_at(const GArray *attempts, size_t index)
{
    return &g_array_index(attempts, attempt, index);
}

/* The variance of one sample's part in a reading, in units, among the first `count` attempts. */
static double noise_among(const GArray *attempts, size_t count, const aim *aim, size_t index)
{
    summary variances = {0};
    for (size_t i = 0; i < MIN(count, attempts->len); i++)
        summary_add(&variances, &attempt_at(attempts, i)->variances[index], attempt_at(attempts, i)->defined > 1);
    return fmax(summary_mean(&variances), 0) / (aim->is_spread ? 2 : 1) / pow(aim->unit, 2);
}

/* A fit about the present setting, to the misses or, without a goal, to the share of samples that had no value. */
static local_fit *fit_survey(const landscape *landscape, const experiment *experiment, const goal *goal,
                             const GArray *surveyed)
{
    size_t outputs = goal ? goal->count : 1;
    size_t width = landscape->sliding_count + outputs;
    g_autofree double *lines = g_malloc_n(surveyed->len * width, sizeof(double));
    size_t count = 0;
    for (const attempt *each = attempt_at(surveyed, 0); each < attempt_at(surveyed, surveyed->len); each++) {
        double *line = lines + count * width;
        landscape_offsets(landscape, experiment->base.values, each->at.values, line);
        for (size_t i = 0; i < outputs; i++)
            line[landscape->sliding_count + i] =
                goal ? aim_miss(&goal->aims[i], each->readings[i]) : 1 - (double)each->defined / (double)each->samples;
        count += !goal || isfinite(each->score);
    }
    if (count < SETTINGS_AN_UNKNOWN * (landscape->sliding_count + 1))
        return NULL;
    local_fit *fit = local_fit_new(landscape->sliding_count, outputs);
    local_fit_add(fit, lines, count, 0);
    return fit;
}

static void find_safer_ways(landscape *landscape, const experiment *experiment, const GArray *surveyed)
{
    g_autoptr(local_fit) gaps = fit_survey(landscape, experiment, NULL, surveyed);
    for (size_t i = 0; gaps && i < landscape->sliding_count; i++)
        if (local_fit_steepness(gaps, i) > 0)
            landscape->safer[i] = -copysign(1, gaps->slopes[i]);
}

/* Where noise grows with the mean, the loudest settings can hide that a line misses all the others. So it must also fit
 * the half of the survey for which it predicts less, and the half for which it predicts more. */
static bool fits_both_halves(const landscape *landscape, const search *search, const GArray *surveyed,
                             const local_fit *trend, size_t index)
{
    const aim *aim = &search->goal.aims[index];
    double middle[MAX_PARAMETERS];
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        const parameter *moved = sliding_parameter(landscape, i);
        middle[i] =
            0.5 - (search->experiment->base.values[landscape->sliding[i]] - moved->min) / (moved->max - moved->min);
    }
    double median = local_fit_predict(trend, index, middle);
    double excess[2] = {0};
    for (const attempt *each = attempt_at(surveyed, 0); each < attempt_at(surveyed, surveyed->len); each++) {
        double offsets[MAX_PARAMETERS];
        landscape_offsets(landscape, search->experiment->base.values, each->at.values, offsets);
        double predicted = local_fit_predict(trend, index, offsets);
        double noise = (each->variances[index] + aim->grain * aim->grain) / pow(aim->unit, 2);
        if (each->defined > 1)
            excess[predicted > median] +=
                pow(aim_miss(aim, each->readings[index]) - predicted, 2) * (double)each->defined -
                WITHIN_QUIET_NOISE * noise;
    }
    return excess[0] <= 0 && excess[1] <= 0;
}

/* Where noise is most of what varies, as for a rare event, a line through the whole survey says more of each setting
 * than its own few samples do, and close probes would show no slope at all. */
static void find_trend(landscape *landscape, const search *search, GArray *surveyed)
{
    const goal *goal = &search->goal;
    g_autoptr(local_fit) trend = goal->has_spread ? NULL : fit_survey(landscape, search->experiment, goal, surveyed);
    for (size_t i = 0; trend && i < goal->count; i++)
        landscape->is_noisy |= trend->noise[i] * (double)attempt_at(surveyed, 0)->samples <=
                               MOSTLY_NOISE * noise_among(surveyed, surveyed->len, &goal->aims[i], i);
    for (size_t i = 0; i < goal->count; i++)
        if (!trend ||
            !(trend->noise[i] * (double)attempt_at(surveyed, 0)->samples <=
              WITHIN_NOISE * noise_among(surveyed, surveyed->len, &goal->aims[i], i)) ||
            !fits_both_halves(landscape, search, surveyed, trend, i))
            return;
    for (attempt *each = attempt_at(surveyed, 0); each < attempt_at(surveyed, surveyed->len); each++) {
        double offsets[MAX_PARAMETERS];
        landscape_offsets(landscape, search->experiment->base.values, each->at.values, offsets);
        for (size_t i = 0; i < goal->count; i++)
            each->readings[i] = goal->aims[i].value + goal->aims[i].unit * local_fit_predict(trend, i, offsets);
        each->score = attempt_score(each, goal);
    }
    g_array_sort(surveyed, attempt_compare);
    landscape->trend = g_steal_pointer(&trend);
}

/* Equal for settings that differ only in what slides. */
static guint64 family_of(const experiment *experiment, const settings *at)
{
    guint64 family = 0;
    for (size_t i = 0; i < experiment->moved_count; i++)
        if (!slides(experiment_parameter(experiment, i)))
            family = rf_mix_bits(family + 1 + (guint64)(gint64)at->values[experiment->moved[i]]);
    return family;
}

/* The greatest difference in a sliding parameter, as a share of its range. */
static double gap_between(const landscape *landscape, const attempt *one, const attempt *other)
{
    double offsets[MAX_PARAMETERS];
    landscape_offsets(landscape, one->at.values, other->at.values, offsets);
    double gap = 0;
    for (size_t i = 0; i < landscape->sliding_count; i++)
        gap = MAX(gap, fabs(offsets[i]));
    return gap;
}

/* How far along the straight line from one attempt's readings to another's the target is nearest. `length` gets the
 * line's length in units. */
static double nearest_share(const goal *goal, const attempt *from, const attempt *to, double *length)
{
    double along = 0;
    double squares = 0;
    for (size_t i = 0; i < goal->count; i++) {
        double change = (to->readings[i] - from->readings[i]) / goal->aims[i].unit;
        along -= change * aim_miss(&goal->aims[i], from->readings[i]);
        squares += change * change;
    }
    *length = sqrt(squares);
    return along / squares;
}

/* The attempt moved along the line to another, or away from it, to where the target is nearest. */
static attempt slid(const landscape *landscape, const goal *goal, const attempt *from, const attempt *to)
{
    double length;
    double share = nearest_share(goal, from, to, &length);
    share = CLAMP(share, -1, 1);
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        const parameter *moved = sliding_parameter(landscape, i);
        double here = from->at.values[landscape->sliding[i]];
        double change = to->at.values[landscape->sliding[i]] - here;
        if (change != 0)
            share = fmax(share, ((change > 0 ? moved->min : moved->max) - here) / change);
    }
    attempt between = *from;
    for (size_t i = 0; i < landscape->sliding_count; i++) {
        double *value = &between.at.values[landscape->sliding[i]];
        *value = parameter_tidy(sliding_parameter(landscape, i),
                                *value + share * (to->at.values[landscape->sliding[i]] - *value));
    }
    for (size_t i = 0; i < goal->count; i++)
        between.readings[i] += share * (to->readings[i] - from->readings[i]);
    between.score = attempt_score(&between, goal) + BEND * fabs(share) * length;
    return between;
}

/* A survey has few settings of each family, and the target is seldom at one of them. So an attempt is tried along the
 * lines to two of its family: the nearest on the target's side, and the nearest on the other. */
static attempt interpolated(const landscape *landscape, const goal *goal, const GArray *surveyed, const guint *next_kin,
                            size_t index)
{
    const attempt *from = attempt_at(surveyed, index);
    const attempt *nearest[2] = {NULL};
    double gaps[] = {INFINITY, INFINITY};
    for (size_t i = next_kin[index], count = 0; i > 0 && count < MOST_KIN_COMPARED; i = next_kin[i], count++) {
        double gap = gap_between(landscape, from, attempt_at(surveyed, i));
        double length;
        double share = gap < MAX(gaps[0], gaps[1]) ? nearest_share(goal, from, attempt_at(surveyed, i), &length) : NAN;
        if (isfinite(share) && gap < gaps[share > 0]) {
            nearest[share > 0] = attempt_at(surveyed, i);
            gaps[share > 0] = gap;
        }
    }
    attempt best = *from;
    for (size_t side = 0; side < 2; side++) {
        attempt other = nearest[side] ? slid(landscape, goal, from, nearest[side]) : best;
        best = other.score < best.score ? other : best;
    }
    return best;
}

/* For each attempt, the position of the next of its family, or 0. */
static guint *link_families(const experiment *experiment, const GArray *surveyed)
{
    g_autofree guint64 *families = g_new(guint64, surveyed->len);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint *next_kin = g_new0(guint, surveyed->len);
    for (guint i = surveyed->len; i-- > 0;) {
        families[i] = family_of(experiment, &attempt_at(surveyed, i)->at);
        next_kin[i] = GPOINTER_TO_UINT(g_hash_table_lookup(latest, &families[i]));
        g_hash_table_insert(latest, &families[i], GUINT_TO_POINTER(i));
    }
    return next_kin;
}

static GArray *choose_starts(const landscape *landscape, const search *search, GArray *surveyed, size_t most)
{
    g_autofree guint *next_kin = link_families(search->experiment, surveyed);
    /* The very best starts where it is, since beside a pole no line is to be trusted. */
    attempt_at(surveyed, 0)->score = -INFINITY;
    for (size_t i = 1; i < MIN(surveyed->len, INTERPOLATED_A_START * most); i++)
        *attempt_at(surveyed, i) = interpolated(landscape, &search->goal, surveyed, next_kin, i);
    g_array_sort(surveyed, attempt_compare);

    g_autofree guint64 *families = g_new(guint64, most);
    GArray *starts = g_array_new(false, false, sizeof(attempt));
    for (size_t i = 0; i < surveyed->len && starts->len < most; i++) {
        families[starts->len] = family_of(search->experiment, &attempt_at(surveyed, i)->at);
        bool is_distinct = true;
        for (size_t j = 0; is_distinct && j < starts->len; j++)
            is_distinct = families[j] != families[starts->len] ||
                          gap_between(landscape, attempt_at(surveyed, i), attempt_at(starts, j)) > DISTINCT;
        if (is_distinct)
            g_array_append_vals(starts, attempt_at(surveyed, i), 1);
    }
    return starts;
}

GArray *landscape_survey(landscape *landscape, const search *search, GArray *surveyed, size_t most)
{
    for (size_t i = 0; i < search->goal.count; i++) {
        const aim *aim = &search->goal.aims[i];
        landscape->noise[i] = fmax(noise_among(surveyed, NEAREST_FOR_NOISE, aim, i), pow(aim->grain / aim->unit, 2));
    }
    find_safer_ways(landscape, search->experiment, surveyed);
    find_trend(landscape, search, surveyed);
    return choose_starts(landscape, search, surveyed, most);
}

void landscape_clear(landscape *landscape)
{
    g_clear_pointer(&landscape->trend, local_fit_free);
}
