#include "analyses/steering/rig.h"

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "stats/distribution.h"

#include <math.h>

enum { SETTING_DIGITS = 6 };
static const double ROUNDING = 1e-14;

static const metric FAILED = {"failed", "1 if the sample failed, and 0 if not.", 0, 1};

static bool means_failed(const description *about, const char *name)
{
    return g_ascii_strcasecmp(name, FAILED.name) == 0 && description_find_metric(about, name, NULL) < 0;
}

static void add_column(rig *rig, size_t column)
{
    for (size_t i = 0; i < rig->metric_count; i++)
        if (rig->columns[i] == column)
            return;
    rig->columns[rig->metric_count++] = column;
}

static bool choose_metrics(rig *rig, const json_t *names, GError **error)
{
    if (json_array_size(names) == 0) {
        for (size_t i = 0; i < rig->model->metrics->len; i++)
            add_column(rig, batch_metric_column(rig->model, i));
        if (rig->metric_count == 0)
            add_column(rig, batch_failed_column(rig->model));
        return true;
    }
    /* Where "failed" stands is known only once the other columns are. */
    const size_t unplaced = G_MAXSIZE;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (means_failed(rig->about, name)) {
            add_column(rig, unplaced);
            continue;
        }
        int position = description_find_metric(rig->about, name, error);
        if (position < 0)
            return false;
        add_column(rig, batch_metric_column(rig->model, batch_add_metric(rig->model, (size_t)position)));
    }
    for (size_t i = 0; i < rig->metric_count; i++)
        rig->columns[i] = MIN(rig->columns[i], batch_failed_column(rig->model));
    return true;
}

rig *rig_new(const study *study, const json_t *metrics, GError **error)
{
    json_auto_t *names = json_array();
    json_array_extend(names, (json_t *)metrics);
    json_array_extend(names, json_object_get(study->options, "metric"));
    json_array_extend(names, json_object_get(study->options, "metrics"));

    const subject *subject = study->subjects[0];
    g_autoptr(rig) created = g_new0(rig, 1);
    created->sampler = study->sampler;
    created->subject = subject;
    created->about = subject->about;
    created->model = batch_new(subject->about, (uint32_t)json_get_integer(study->options, "seed", 1));
    if (subject->about->parameter_count == 0)
        return fail_null(error, ERROR_INPUT, "%s has no parameters, so there is nothing to move.", subject->name);
    if (!settings_from_json(subject->about, json_object_get(study->options, "set"), &created->base, &created->named,
                            error) ||
        (json_array_size(names) == 0 && !batch_choose_metrics(created->model, NULL, error)) ||
        !choose_metrics(created, names, error))
        return NULL;
    if (created->metric_count > MAX_RIG_METRICS)
        return fail_null(error, ERROR_TOO_LARGE, "Choose at most %d metrics, not %zu.", MAX_RIG_METRICS,
                         created->metric_count);
    return g_steal_pointer(&created);
}

static void add_moved(rig *rig, size_t position)
{
    for (size_t i = 0; i < rig->moved_count; i++)
        if (rig->moved[i] == position)
            return;
    if (rig->about->parameters[position].max > rig->about->parameters[position].min)
        rig->moved[rig->moved_count++] = position;
}

bool rig_choose_parameters(rig *rig, const study *study, const json_t *only, parameter_set fixed, size_t fewest,
                           GError **error)
{
    if (json_array_size(only) > 0 && json_array_size(json_object_get(study->options, "vary")) > 0)
        return fail(error, ERROR_USAGE, "\"parameter\" names all that moves, so put the names of \"vary\" in it.");
    parameter_set movable;
    if (!settings_free_parameters(rig->about, fixed, json_object_get(study->options, "vary"), &movable, error))
        return false;
    for (size_t i = 0; i < json_array_size(only); i++) {
        int position = description_find_parameter(rig->about, json_string_value(json_array_get(only, i)), error);
        if (position < 0)
            return false;
        add_moved(rig, (size_t)position);
    }
    for (size_t i = 0; json_array_size(only) == 0 && i < rig->about->parameter_count; i++)
        if (movable & parameter_bit(i))
            add_moved(rig, i);
    return rig->moved_count >= fewest ||
           fail(error, ERROR_INPUT,
                "This needs %s free to move, and %s has %s. The others are held or left out, or have only one value.",
                fewest > 1 ? "two parameters that are" : "a parameter that is", rig->subject->name,
                rig->moved_count > 0 ? "one" : "none");
}

bool rig_check_size(const char *result, size_t count, const char *unit, size_t most, GError **error)
{
    return count <= most ||
           fail(error, ERROR_TOO_LARGE,
                "The %s would have %s %s, and the most is %s. Choose fewer parameters, metrics or steps.", result,
                count_text(count).text, unit, count_text(most).text);
}

const metric *rig_metric(const rig *rig, size_t index)
{
    if (rig->columns[index] == batch_failed_column(rig->model))
        return &FAILED;
    return batch_metric(rig->model, rig->columns[index] - batch_metric_column(rig->model, 0));
}

batch *rig_batch(rig *rig, size_t repeats)
{
    uint32_t seed = rig->model->seed;
    if (rig->batches++ > 0)
        seed = (uint32_t)rng_new(seed, rig->batches).state & MAX_SEED;
    batch *created = batch_new(rig->model->about, seed);
    created->repeats = repeats;
    g_array_append_vals(created->metrics, rig->model->metrics->data, rig->model->metrics->len);
    return created;
}

/* Sums about a summary's origin. */
typedef struct higher_powers {
    double cubes, fourths;
} higher_powers;

typedef struct gathering {
    rig *rig;
    summary *summaries;
    higher_powers *powers; /* for each metric, if they are wanted of a batch with one point */
} gathering;

static void add_powers(higher_powers *sums, const double *values, size_t count, double origin)
{
    for (size_t i = 0; i < count; i++) {
        double offset = isnan(values[i]) ? 0 : values[i] - origin;
        sums->cubes += offset * offset * offset;
        sums->fourths += offset * offset * offset * offset;
    }
}

static bool gather(table *rows, void *context, GError **error)
{
    const gathering *gathering = context;
    rig *rig = gathering->rig;
    size_t repeats = rows->batch->repeats;
    for (size_t metric = 0; metric < rig->metric_count; metric++) {
        const double *values = table_column(rows, rig->columns[metric]);
        summary_add(&rig->overall[metric], values, rows->rows);
        if (rig->distributions)
            distribution_add(rig->distributions->pdata[metric], values, rows->rows);
        for (size_t done = 0; done < rows->rows;) {
            size_t row = rows->first_row + done;
            size_t count = MIN(rows->rows - done, repeats - row % repeats);
            summary_add(&gathering->summaries[row / repeats * rig->metric_count + metric], values + done, count);
            done += count;
        }
        if (gathering->powers)
            add_powers(&gathering->powers[metric], values, rows->rows, gathering->summaries[metric].origin);
    }
    rig->spent += rows->rows;
    const double *failed = table_column(rows, batch_failed_column(rows->batch));
    for (size_t row = 0; row < rows->rows; row++) {
        rig->failed += failed[row] != 0;
        if (failed[row] != 0 && !rig->first_failure)
            rig->first_failure = g_strdup(table_note(rows, row)->failure);
    }
    return true;
}

summary *rig_measure(rig *rig, batch *points, table_use use, GError **error)
{
    g_autofree summary *summaries = g_new0(summary, MAX(points->rows / points->repeats * rig->metric_count, 1));
    if (!rig->sampler->stream(rig->sampler, rig->subject, points, use, gather, &(gathering){rig, summaries}, error))
        return NULL;
    return g_steal_pointer(&summaries);
}

static double kurtosis_of(const summary *values, const higher_powers *sums)
{
    double count = (double)values->count;
    double mean = values->sum / count;
    double second = values->squares / count;
    double fourth = (sums->fourths - 4 * mean * sums->cubes) / count + 6 * mean * mean * second - 3 * pow(mean, 4);
    return fourth / pow(second - mean * mean, 2);
}

bool rig_examine(rig *rig, const settings *at, size_t samples, examination *found, GError **error)
{
    *found = (examination){.samples = samples};
    size_t failed_before = rig->failed;
    higher_powers powers[MAX_RIG_METRICS] = {0};
    g_autoptr(batch) rows = rig_batch(rig, samples);
    batch_add_point(rows, at->values);
    if (!rig->sampler->stream(rig->sampler, rig->subject, rows, TABLE_SHOWN, gather,
                              &(gathering){rig, found->measured, powers}, error))
        return false;
    found->failed = rig->failed - failed_before;
    for (size_t i = 0; i < rig->metric_count; i++)
        found->kurtosis[i] = kurtosis_of(&found->measured[i], &powers[i]);
    return true;
}

/* NULL if the metric varied. */
static char *why_uninformative(const rig *rig, size_t metric)
{
    const summary *seen = &rig->overall[metric];
    if (seen->count == 0)
        return g_strdup_printf("\"%s\" had no value in any of %s samples.", rig_metric_name(rig, metric),
                               count_text(rig->spent).text);
    if (seen->min == seen->max)
        return g_strdup_printf("\"%s\" is constant: it was %s in all %s samples, at every setting tried.",
                               rig_metric_name(rig, metric), number_text(seen->min).text, count_text(seen->count).text);
    return NULL;
}

bool rig_check_varied(const rig *rig, GError **error)
{
    if (rig->failed == rig->spent)
        return fail(error, ERROR_INPUT, "Every sample failed. The first: %s", rig->first_failure);
    for (size_t i = 0; i < rig->metric_count; i++)
        if (rig->overall[i].min < rig->overall[i].max)
            return true;
    g_autofree char *reason = why_uninformative(rig, 0);
    return fail(error, ERROR_INPUT, "%s Choose another metric.", reason);
}

bool rig_conclude(const rig *rig, GError **error)
{
    if (!rig_check_varied(rig, error))
        return false;
    for (size_t i = 0; i < rig->metric_count; i++) {
        g_autofree char *reason = why_uninformative(rig, i);
        if (reason)
            sampler_remark(rig->sampler, "%s", reason);
    }
    if (rig->failed > 0)
        sampler_remark(rig->sampler,
                       "%s of %s samples failed, and are left out. The metric \"failed\" shows where. The first: %s",
                       count_text(rig->failed).text, count_text(rig->spent).text, rig->first_failure);
    return true;
}

void rig_remark_on_sparse(const rig *rig, const size_t *counts, const char *place)
{
    for (size_t i = 0; i < rig->metric_count; i++)
        if (counts[i] > 0 && rig->overall[i].count > 0)
            sampler_remark(rig->sampler,
                           "At %s %s%s, most samples had no value for \"%s\". A mean there is of the few that had one.",
                           count_text(counts[i]).text, place, counts[i] == 1 ? "" : "s", rig_metric_name(rig, i));
}

double rig_rounding(const rig *rig, size_t metric)
{
    return ROUNDING * fmax(fabs(rig->overall[metric].min), fabs(rig->overall[metric].max));
}

void rig_free(rig *rig)
{
    batch_unref(rig->model);
    g_free(rig->first_failure);
    g_free(rig);
}

double parameter_tidy_within(const parameter *parameter, double value, double share)
{
    double digits = CLAMP(SETTING_DIGITS - ceil(log10(share * (parameter->max - parameter->min))), 0, 300);
    double scale = parameter->type == PARAMETER_REAL ? pow(10, digits) : 1;
    double rounded = rint(value * scale) / scale + 0.0; /* adding 0 turns -0 into 0 */
    return CLAMP(rounded, parameter->min, parameter->max);
}

GArray *parameter_stops(const parameter *parameter, size_t most)
{
    double range = parameter->max - parameter->min;
    bool takes_all = parameter->type == PARAMETER_CHOICE || (parameter->type != PARAMETER_REAL && range < (double)most);
    size_t count = takes_all ? (size_t)range + 1 : most;
    GArray *stops = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double value = parameter_tidy(parameter, parameter->min + range * (double)i / (double)(count - 1));
        g_array_append_val(stops, value);
    }
    return stops;
}
