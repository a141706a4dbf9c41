#include "stats/axis.h"

#include "base/error.h"
#include "base/sort.h"

#include <string.h>

enum { SURVEYED_VALUES = 1024 };

/* A tail is cut this many interquartile ranges past its quartile, which is 8.8 deviations out for normal values, but
 * never by more than a tenth of the rows. It is cut only if that makes the range three times narrower. */
enum { FENCE = 6, LEAST_NARROWING = 3, FEWEST_ROWS_TO_CUT = 20, FEWEST_POINTS_TO_CUT = 64 };

/* Rows past a fence are a cluster, and no tail, if they are one in this many and lie together. A cluster is shown
 * unless it is so many interquartile ranges away that the other rows would fall in one bin. */
enum { ROWS_FOR_A_CLUSTER = 50, FEWEST_IN_CLUSTER = 4, FARTHEST_CLUSTER = 100 };

static const json_t *member(const json_t *spec, const char *name, const char *suffix)
{
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    return json_object_get(spec, key);
}

/* NaN ends are left out. */
static interval join(interval first, interval second)
{
    return (interval){fmin(first.low, second.low), fmax(first.high, second.high)};
}

static bool join_pair(const json_t *pair, interval *joined, GError **error)
{
    const json_t *first = json_array_get(pair, 0);
    const json_t *second = json_array_get(pair, 1);
    if (!json_is_number(first) || !json_is_number(second) || json_number_value(first) > json_number_value(second))
        return fail(error, ERROR_USAGE, "A range is two numbers, the lower first.");
    *joined = join(*joined, (interval){json_number_value(first), json_number_value(second)});
    return true;
}

/* A column as a metric, whatever it is: its natural bounds, and the names of its values. */
static metric describe_column(const batch *batch, size_t column)
{
    size_t first_metric = batch_metric_column(batch, 0);
    if (column == COLUMN_SEED)
        return (metric){.min = NAN, .max = NAN};
    if (column == batch_failed_column(batch))
        return (metric){.min = 0, .max = 1};
    if (column >= first_metric)
        return *batch_metric(batch, column - first_metric);
    const parameter *varied = &batch->about->parameters[column - COLUMN_FIRST_PARAMETER];
    return (metric){.min = varied->min, .max = varied->max, .choices = varied->choices};
}

bool axis_from_json(axis *result, const batch *batch, const json_t *spec, const char *name, GError **error)
{
    int column = batch_find_column(batch, json_get_text(spec, name, ""), error);
    if (column < 0)
        return false;
    *result = (axis){
        .column = (size_t)column,
        .asked = {.range = {NAN, NAN},
                  .bins = (int)json_integer_value(member(spec, name, "_bins")),
                  .is_log = json_is_true(member(spec, name, "_log")),
                  .linear_below = json_number_value(member(spec, name, "_linear_below"))},
        .cover = {NAN, NAN},
        .shows_tails = json_get_flag(spec, "tails"),
        .sample = subsample_new(SURVEYED_VALUES),
    };
    if (result->asked.linear_below > 0 && !result->asked.is_log)
        return fail(error, ERROR_USAGE, "\"%s_linear_below\" applies only with \"%s_log\".", name, name);
    const json_t *range = member(spec, name, "_range");
    if (range)
        return join_pair(range, &result->asked.range, error) && (result->asked.range.low < result->asked.range.high ||
                                                                 fail(error, ERROR_USAGE, "A range cannot be empty."));
    metric natural = describe_column(batch, result->column);
    result->is_category = natural.choices != NULL;
    /* A natural bound of 0 would take a log scale's room for values that are not there. */
    if (!json_get_flag(spec, "fit") && !result->asked.is_log)
        result->cover = (interval){natural.min, natural.max};
    const json_t *cover = member(spec, name, "_cover");
    return !cover || join_pair(cover, &result->cover, error);
}

/* Moves a fence past the `count` sorted values beyond it, if they are a cluster. A tail is densest at the fence. */
static double past_cluster(double fence, const double *beyond, size_t count, size_t rows, double spread)
{
    if (count < FEWEST_IN_CLUSTER || count * ROWS_FOR_A_CLUSTER < rows)
        return fence;
    double middle = beyond[count / 2];
    double width = beyond[count - 1 - count / 4] - beyond[count / 4];
    double distance = fabs(middle - fence);
    bool is_cluster = 2 * width < distance && distance < FARTHEST_CLUSTER * spread;
    return is_cluster ? middle + copysign(FENCE * width, middle - fence) : fence;
}

static interval within_fences(const double *sorted, size_t count)
{
    double lower = sorted[count / 4];
    double upper = sorted[count - 1 - count / 4];
    double low = fmin(lower - FENCE * (upper - lower), sorted[count / 10]);
    double high = fmax(upper + FENCE * (upper - lower), sorted[count - 1 - count / 10]);
    size_t below = 0;
    size_t above = 0;
    while (sorted[below] < low)
        below++;
    while (sorted[count - 1 - above] > high)
        above++;
    /* No room is kept for a tail that is not there, but a little for the rows that were not surveyed. */
    low = fmax(low, sorted[below] - (upper - lower));
    high = fmin(high, sorted[count - 1 - above] + (upper - lower));
    return (interval){past_cluster(low, sorted, below, count, upper - lower),
                      past_cluster(high, sorted + count - above, above, count, upper - lower)};
}

/* Where most rows have one value, as when most are 0, the others show how long a tail is. */
static interval without_tails(const axis *axis, interval all, const double *sorted, double step)
{
    size_t count = axis->sample.count;
    if (count < FEWEST_ROWS_TO_CUT || all.high - all.low < FEWEST_POINTS_TO_CUT * step)
        return all;
    double median = sorted[count / 2];
    bool is_mostly_one_value = sorted[count / 4] == median || sorted[count - 1 - count / 4] == median;
    g_autofree double *others = g_new0(double, count);
    size_t other_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_mostly_one_value || sorted[i] != median)
            others[other_count++] = sorted[i];
    if (other_count < FEWEST_ROWS_TO_CUT)
        return all;
    interval fences = join(within_fences(others, other_count), (interval){median, median});
    interval kept = {fmax(all.low, fences.low), fmin(all.high, fences.high)};
    interval narrow = join(kept, axis->cover);
    interval wide = join(all, axis->cover);
    return LEAST_NARROWING * (narrow.high - narrow.low) < wide.high - wide.low ? kept : all;
}

/* Below nearly all the values that are not 0 or, where both signs are common, above most of them: less would stretch
 * the values around 0 apart, and draw one peak there as two. It is a round number, so that it seldom changes. */
static double choose_linear_part(const double *sorted, size_t count)
{
    g_autofree double *sizes = g_new0(double, count + 1);
    size_t nonzero = 0;
    for (size_t i = 0; i < count; i++) {
        sizes[nonzero] = fabs(sorted[i]);
        nonzero += sorted[i] != 0;
    }
    sort_numbers(sizes, nonzero);
    if (nonzero == 0)
        return 1;
    bool has_both_signs = sorted[count / 20] < 0 && sorted[count - 1 - count / 20] > 0;
    double size =
        has_both_signs ? exp2(ceil(log2(1.5 * sizes[nonzero / 2]))) : pow(10, floor(log10(sizes[nonzero / 20])));
    return CLAMP(size, 1e-100, 1e300);
}

scale axis_survey(axis *axis)
{
    size_t count = axis->sample.count;
    g_autofree double *sorted = memcpy(g_new(double, count + 1), axis->sample.values, count * sizeof(double));
    for (size_t i = 0; axis->is_category && i < count; i++)
        sorted[i] = floor(sorted[i]);
    sort_numbers(sorted, count);
    scale suited = axis->asked;
    suited.lattice = lattice_find(sorted, count);
    summary all = summary_join(&axis->paired, &axis->unpaired);
    axis->extent = all.count > 0 ? (interval){all.min, all.max} : (interval){NAN, NAN};
    if (axis->is_category)
        axis->extent = (interval){floor(axis->extent.low), floor(axis->extent.high)};
    else if (!axis->shows_tails && !suited.is_log)
        axis->extent = without_tails(axis, axis->extent, sorted, suited.lattice.step);
    interval shown = axis_is_fixed(axis) ? suited.range : join(axis->extent, axis->cover);
    if (isnan(shown.low) || isnan(shown.high))
        shown = suited.is_log ? (interval){1, 10} : (interval){0, 1};
    if (suited.is_log && suited.linear_below == 0 && shown.low <= 0)
        suited.linear_below = choose_linear_part(sorted, count);
    if (!axis_is_fixed(axis))
        scale_round(&suited, shown);
    return suited;
}

void axis_forget_rows(axis *axis)
{
    axis->paired = axis->unpaired = (summary){0};
    subsample_forget(&axis->sample);
    axis->below = axis->above = 0;
    memset(axis->histogram, 0, sizeof axis->histogram);
}

static json_t *interval_to_json(interval ends)
{
    return isnan(ends.low) ? json_null() : json_pack("[o, o]", json_measure(ends.low), json_measure(ends.high));
}

json_t *axis_to_json(const axis *axis, const batch *batch)
{
    const scale *scale = &axis->scale;
    metric natural = describe_column(batch, axis->column);
    json_t *choices =
        natural.choices ? json_pack("{s:o, s:O}", "first", json_measure(natural.min), "names", natural.choices) : NULL;
    json_t *json = json_pack(
        "{s:s, s:o, s:b, s:o, s:o, s:o*, s:o, s:I, s:I}", "column", batch_column_name(batch, axis->column), "range",
        interval_to_json(scale->range), "log", scale->is_log, "linear_below", json_measure(scale->linear_below), "step",
        json_measure(scale->lattice.step), "choices", choices, "extent", interval_to_json(axis->extent), "below",
        (json_int_t)axis->below, "above", (json_int_t)axis->above);
    summary all = summary_join(&axis->paired, &axis->unpaired);
    json_object_update_new(json, summary_to_json(&all));
    return json;
}

void axis_clear(axis *axis)
{
    subsample_clear(&axis->sample);
}
