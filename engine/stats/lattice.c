#include "stats/lattice.h"

#include "stats/summary.h"

#include <float.h>
#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>

enum { MOST_DECIMALS = 6 };

/* Even spacing is believed if each value comes this many times on average, or if it is this unlikely by chance. */
enum { CONVINCING_REPEATS = 2 };
static const double CONVINCING_CHANCE = 1e-4;

/* In units of the last decimal place: the least step that can be told through rounding. */
static const double LEAST_ROUNDED_STEP = 1.15;

/* In steps: how far from its point a value may lie, besides its rounding. */
static const double SLACK = 0.02;

/* The share of the rows that may lie off the lattice, such as a -1 that stands for "none". */
static const double MOST_STRAYS = 0.02;
enum { VALUES_FOR_A_STRAY = 6 };

/* A value is rare if the average one comes this many times as often. */
enum { RARITY = 4 };

/* Larger values would overflow when squared. */
static const double LARGEST_VALUE = 1e150;

typedef struct column {
    const double *sorted;
    size_t count;
    double *distinct, *numbers; /* `numbers` is room for each distinct value's number on a lattice */
    size_t *repeats;            /* of each distinct value */
    size_t values;
    double unit; /* of the last decimal place that any value uses, or 0 */
} column;

double floating_point_error(double value)
{
    return fmax(fmin(1e-12 * fabs(value), 0.5), 2 * DBL_EPSILON * fabs(value));
}

/* Values that differ only by floating-point error count as one. */
static void find_distinct(column *column)
{
    const double *sorted = column->sorted;
    double least_gap = 1e-6 * (sorted[column->count * 9 / 10] - sorted[column->count / 10]);
    for (size_t i = 0; i < column->count; i++) {
        double gap = i == 0 ? INFINITY : sorted[i] - sorted[i - 1];
        if (gap > least_gap && gap > floating_point_error(sorted[i]))
            column->distinct[column->values++] = sorted[i];
        column->repeats[column->values - 1]++;
    }
}

/* Whether some were rare, and enough are left to show a lattice. */
static bool drop_rare_values(column *column)
{
    size_t all = column->values;
    column->values = 0;
    for (size_t i = 0; i < all; i++)
        if (RARITY * column->repeats[i] * all >= column->count)
            column->distinct[column->values++] = column->distinct[i];
    return column->values < all && column->values >= VALUES_FOR_A_STRAY;
}

static double decimal_unit(const column *column)
{
    int decimals = 0;
    double scale = 1;
    for (size_t i = 0; i < column->values && decimals <= MOST_DECIMALS;) {
        double scaled = column->distinct[i] * scale;
        if (fabs(scaled - rint(scaled)) <= 1e-9 * fmin(fabs(scaled), 1e3)) {
            i++;
        } else {
            decimals++;
            scale *= 10;
        }
    }
    return decimals <= MOST_DECIMALS ? 1 / scale : 0;
}

static double tolerance(const column *column, double step)
{
    bool is_rounded = column->unit < 1 && step >= LEAST_ROUNDED_STEP * column->unit;
    return SLACK * step + (is_rounded ? 0.55 * column->unit : 0);
}

static double number_on(lattice points, double value)
{
    return rint((value - points.origin) / points.step);
}

static double distance_from(lattice points, double value)
{
    return fabs(value - points.origin - number_on(points, value) * points.step);
}

static lattice least_squares(const double *numbers, const double *values, size_t count)
{
    summary x = {0};
    summary y = {0};
    double products = 0;
    summary_add_pairs(&x, &y, numbers, values, count, &products);
    double step = summary_covariance(&x, &y, products) / summary_covariance(&x, &x, x.squares);
    return (lattice){.origin = summary_mean(&y) - step * summary_mean(&x), .step = step};
}

/* Fits ever more values around the middle one, since a rough step would miscount the far ones. */
static lattice refine(const column *column, lattice rough, size_t reach)
{
    g_autofree double *near = g_new(double, column->values);
    size_t middle = column->values / 2;
    for (; reach < 2 * column->values; reach *= 2) {
        size_t first = middle - MIN(middle, reach);
        size_t end = MIN(middle + reach + 1, column->values);
        double allowed = fmax(2 * tolerance(column, rough.step), rough.step / 8);
        size_t count = 0;
        for (size_t i = first; i < end; i++) {
            near[count] = column->distinct[i];
            column->numbers[count] = number_on(rough, near[count]);
            count += distance_from(rough, near[count]) <= allowed;
        }
        if (2 * count <= end - first)
            return (lattice){0};
        rough = least_squares(column->numbers, near, count);
        if (!(rough.step > 0))
            return (lattice){0};
    }
    return rough;
}

static bool has_few_strays(const column *column, lattice points)
{
    double allowed = tolerance(column, points.step);
    size_t strays = 0;
    for (size_t i = 0; i < column->count; i++)
        strays += distance_from(points, column->sorted[i]) > allowed;
    return (double)strays <= MOST_STRAYS * (double)column->count;
}

static bool holds(const column *column, lattice points)
{
    if (!isnormal(points.step) || points.step <= column->unit * (1 + SLACK))
        return false;
    double allowed = tolerance(column, points.step);
    size_t fitting = 0;
    double last = NAN;
    for (size_t i = 0; i < column->values; i++) {
        if (distance_from(points, column->distinct[i]) > allowed)
            continue;
        double number = number_on(points, column->distinct[i]);
        if (number == last)
            return false;
        last = number;
        fitting++;
    }
    bool is_convincing = column->count >= CONVINCING_REPEATS * column->values ||
                         pow(2 * allowed / points.step, (double)fitting - 3) < CONVINCING_CHANCE;
    return is_convincing && column->values - fitting <= column->values / VALUES_FOR_A_STRAY &&
           has_few_strays(column, points);
}

/* Supposes that no point is missing, but in this share of the values at each end. That finds a step which is barely
 * above the rounding. */
static lattice fit_without_gaps(const column *column, double share)
{
    size_t first = (size_t)(share * (double)column->values);
    size_t count = column->values - 2 * first;
    for (size_t i = 0; i < count; i++)
        column->numbers[i] = (double)i;
    return refine(column, least_squares(column->numbers, column->distinct + first, count), count);
}

/* Supposes that the gap at this quantile of them all is one step. */
static lattice fit_to_gap(const column *column, double quantile)
{
    double *gaps = column->numbers;
    size_t count = column->values - 1;
    for (size_t i = 0; i < count; i++)
        gaps[i] = column->distinct[i + 1] - column->distinct[i];
    double gap = gsl_stats_select(gaps, 1, count, (size_t)(quantile * (double)count));
    double sum = 0;
    double alike = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(gaps[i] - gap) < 0.4 * gap) {
            sum += gaps[i];
            alike++;
        }
    /* A stray is no place to count from, and is seldom a step from the next value. */
    size_t origin = column->values / 2;
    while (origin < count && fabs(column->distinct[origin + 1] - column->distinct[origin] - gap) > gap / 8)
        origin++;
    return refine(column, (lattice){column->distinct[origin < count ? origin : column->values / 2], sum / alike}, 2);
}

static lattice find_coarser_than_decimals(const column *column)
{
    if (column->values < 3)
        return (lattice){0};
    static const struct {
        lattice (*fit)(const struct column *column, double share);
        double share;
    } GUESSES[] = {
        {fit_without_gaps, 0}, {fit_without_gaps, 0.1}, {fit_without_gaps, 0.25}, {fit_to_gap, 0.5}, {fit_to_gap, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(GUESSES); i++) {
        lattice found = GUESSES[i].fit(column, GUESSES[i].share);
        if (holds(column, found))
            return found;
    }
    return (lattice){0};
}

static lattice fit_distinct_values(column *column)
{
    column->unit = decimal_unit(column);
    lattice found = find_coarser_than_decimals(column);
    return found.step > 0 ? found : (lattice){0, column->unit};
}

lattice lattice_find(const double *sorted, size_t count)
{
    if (count < 2 || fmax(-sorted[0], sorted[count - 1]) > LARGEST_VALUE)
        return (lattice){0};
    g_autofree double *room = g_new0(double, 2 * count);
    g_autofree size_t *repeats = g_new0(size_t, count);
    column column = {sorted, count, room, room + count, repeats};
    find_distinct(&column);
    if (column.values < 2)
        return (lattice){0};
    size_t values = column.values;
    lattice found = fit_distinct_values(&column);
    /* A few stray rows can be many of the distinct values, and have more decimals than the rest. */
    if (found.step == column.unit && drop_rare_values(&column)) {
        lattice common = fit_distinct_values(&column);
        if (common.step > found.step && has_few_strays(&column, common))
            found = common;
    }
    /* An origin among the values keeps their digits, however far from 0 they are. */
    if (found.step > 0)
        found.origin += number_on(found, sorted[count / 2]) * found.step;
    found.values = values;
    return found;
}
