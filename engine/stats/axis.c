#include "stats/axis.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* A fitted range ends on a multiple of a round step, of which it holds about this many. */
enum { STEPS_IN_RANGE = 10 };

static const json_t *member(const json_t *spec, const char *name, const char *suffix)
{
    g_autofree char *key = g_strconcat(name, suffix, NULL);
    return json_object_get(spec, key);
}

static bool read_pair(const json_t *pair, double *low, double *high, GError **error)
{
    const json_t *first = json_array_get(pair, 0);
    const json_t *second = json_array_get(pair, 1);
    if (!json_is_number(first) || !json_is_number(second) || json_number_value(first) > json_number_value(second))
        return fail(error, ERROR_USAGE, "A range is two numbers, the lower first.");
    *low = fmin(*low, json_number_value(first));
    *high = fmax(*high, json_number_value(second));
    return true;
}

static void cover_natural_bounds(axis *axis, const batch *batch)
{
    size_t first_metric = batch_metric_column(batch, 0);
    if (axis->column == batch_failed_column(batch)) {
        axis->cover_low = 0;
        axis->cover_high = 1;
    } else if (axis->column >= first_metric) {
        axis->cover_low = batch_metric(batch, axis->column - first_metric)->min;
        axis->cover_high = batch_metric(batch, axis->column - first_metric)->max;
    } else if (axis->column != COLUMN_SEED) {
        axis->cover_low = batch->about->parameters[axis->column - COLUMN_FIRST_PARAMETER].min;
        axis->cover_high = batch->about->parameters[axis->column - COLUMN_FIRST_PARAMETER].max;
    }
}

bool axis_from_json(axis *result, const batch *batch, const json_t *spec, const char *name, GError **error)
{
    int column = batch_find_column(batch, json_get_text(spec, name, ""), error);
    if (column < 0)
        return false;
    *result = (axis){.column = (size_t)column, .low = NAN, .high = NAN, .cover_low = NAN, .cover_high = NAN};
    result->bins = (int)json_integer_value(member(spec, name, "_bins"));
    const json_t *range = member(spec, name, "_range");
    if (range) {
        result->is_fixed = true;
        return read_pair(range, &result->low, &result->high, error) &&
               (result->low < result->high || fail(error, ERROR_USAGE, "A range cannot be empty."));
    }
    if (!json_get_flag(spec, "fit"))
        cover_natural_bounds(result, batch);
    const json_t *cover = member(spec, name, "_cover");
    if (cover && !read_pair(cover, &result->cover_low, &result->cover_high, error))
        return false;
    axis_fit(result);
    return true;
}

static double round_step(double rough)
{
    double power = pow(10, floor(log10(rough)));
    double multiple = rough / power;
    if (multiple > 5)
        return 10 * power;
    if (multiple > 2)
        return 5 * power;
    return multiple > 1 ? 2 * power : power;
}

bool axis_fit(axis *axis)
{
    if (axis->is_fixed)
        return false;
    double low = fmin(axis->cover_low, axis->summary.count > 0 ? axis->summary.min : NAN);
    double high = fmax(axis->cover_high, axis->summary.count > 0 ? axis->summary.max : NAN);
    bool is_one_value = high - low <= fabs(low) * 1e-9;
    if (isnan(low) || isnan(high) || (low >= axis->low && high <= axis->high && (is_one_value || !axis->is_padded)))
        return false;
    axis->is_padded = is_one_value;
    double margin = is_one_value ? fmax(fabs(low), 1) / STEPS_IN_RANGE : 0;
    double step = round_step((high / STEPS_IN_RANGE - low / STEPS_IN_RANGE) + margin / 2);
    /* Division can land a hair past a whole step, and multiplying back a hair inside the values. */
    axis->low = fmin(low, floor((low - margin) / step + 1e-9) * step);
    axis->high = fmax(high, ceil((high + margin) / step - 1e-9) * step);
    return true;
}

void axis_forget_rows(axis *axis)
{
    axis->summary = (summary){0};
    memset(axis->histogram, 0, sizeof axis->histogram);
}

json_t *axis_to_json(const axis *axis, const batch *batch)
{
    json_t *histogram = json_array();
    for (int bin = 0; bin < axis->bins; bin++)
        json_array_append_new(histogram, json_integer((json_int_t)axis->histogram[bin]));
    bool has_range = !isnan(axis->low);
    json_t *json = json_pack("{s:s, s:[o, o], s:o}", "column", batch_column_name(batch, axis->column), "range",
                             json_measure(has_range ? axis->low : 0), json_measure(has_range ? axis->high : 1),
                             "histogram", histogram);
    json_object_update_new(json, summary_to_json(&axis->summary));
    return json;
}
