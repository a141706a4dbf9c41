#include "analyses/steering/experiment.h"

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

static void add_column(experiment *experiment, size_t column)
{
    for (size_t i = 0; i < experiment->metric_count; i++)
        if (experiment->columns[i] == column)
            return;
    experiment->columns[experiment->metric_count++] = column;
}

static bool choose_metrics(experiment *experiment, const json_t *names, GError **error)
{
    if (json_array_size(names) == 0) {
        for (size_t i = 0; i < experiment->model->metrics->len; i++)
            add_column(experiment, batch_metric_column(experiment->model, i));
        if (experiment->metric_count == 0)
            add_column(experiment, batch_failed_column(experiment->model));
        return true;
    }
    /* Where "failed" stands is known only once the other columns are. */
    const size_t unplaced = G_MAXSIZE;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (means_failed(experiment->about, name)) {
            add_column(experiment, unplaced);
            continue;
        }
        int position = description_find_metric(experiment->about, name, error);
        if (position < 0)
            return false;
        add_column(experiment,
                   batch_metric_column(experiment->model, batch_add_metric(experiment->model, (size_t)position)));
    }
    for (size_t i = 0; i < experiment->metric_count; i++)
        experiment->columns[i] = MIN(experiment->columns[i], batch_failed_column(experiment->model));
    return true;
}

experiment *experiment_new(const study *study, const json_t *metrics, GError **error)
{
    json_auto_t *names = json_array();
    json_array_extend(names, (json_t *)metrics);
    json_array_extend(names, json_object_get(study->options, "metric"));
    json_array_extend(names, json_object_get(study->options, "metrics"));

    const study_source *source = study->sources[0];
    g_autoptr(experiment) created = g_new0(experiment, 1);
    created->sampler = study->sampler;
    created->source = source;
    created->about = source->about;
    created->model = batch_new(source->about, seed_fold(seed_get(study->options, "seed")));
    created->seeds = json_object_get(study->options, "seeds");
    if (source->about->parameter_count == 0)
        return fail_null(error, ERROR_INPUT, "%s has no parameters, so there is nothing to move.", source->name);
    if (!settings_from_json(source->about, json_object_get(study->options, "set"), &created->base, &created->named,
                            error) ||
        (json_array_size(names) == 0 && !batch_choose_metrics(created->model, NULL, error)) ||
        !choose_metrics(created, names, error))
        return NULL;
    if (created->metric_count > MAX_EXPERIMENT_METRICS)
        return fail_null(error, ERROR_TOO_LARGE, "Choose at most %d metrics, not %zu.", MAX_EXPERIMENT_METRICS,
                         created->metric_count);
    return g_steal_pointer(&created);
}

static void add_moved(experiment *experiment, size_t position)
{
    for (size_t i = 0; i < experiment->moved_count; i++)
        if (experiment->moved[i] == position)
            return;
    if (experiment->about->parameters[position].max > experiment->about->parameters[position].min)
        experiment->moved[experiment->moved_count++] = position;
}

bool experiment_choose_parameters(experiment *experiment, const study *study, const json_t *only,
                                  const parameter_set *fixed, size_t fewest, GError **error)
{
    if (json_array_size(only) > 0 && json_array_size(json_object_get(study->options, "vary")) > 0)
        return fail(error, ERROR_USAGE, "\"parameter\" names all that moves, so put the names of \"vary\" in it.");
    parameter_set movable;
    if (!settings_free_parameters(experiment->about, fixed, json_object_get(study->options, "vary"), &movable, error))
        return false;
    for (size_t i = 0; i < json_array_size(only); i++) {
        size_t count;
        int position =
            description_find_parameters(experiment->about, json_string_value(json_array_get(only, i)), &count, error);
        if (position < 0)
            return false;
        for (size_t element = 0; element < count; element++)
            add_moved(experiment, (size_t)position + element);
    }
    for (size_t i = 0; json_array_size(only) == 0 && i < experiment->about->parameter_count; i++)
        if (parameter_set_has(&movable, i))
            add_moved(experiment, i);
    return experiment->moved_count >= fewest ||
           fail(error, ERROR_INPUT,
                "This needs %s free to move, and %s has %s. The others are held or left out, or have only one value.",
                fewest > 1 ? "two parameters that are" : "a parameter that is", experiment->source->name,
                experiment->moved_count > 0 ? "one" : "none");
}

bool experiment_check_size(const char *result, size_t count, const char *unit, size_t most, GError **error)
{
    return count <= most ||
           fail(error, ERROR_TOO_LARGE,
                "The %s would have %s %s, and the most is %s. Choose fewer parameters, metrics or steps.", result,
                count_text(count).text, unit, count_text(most).text);
}

const metric *experiment_metric(const experiment *experiment, size_t index)
{
    if (experiment->columns[index] == batch_failed_column(experiment->model))
        return &FAILED;
    return batch_metric(experiment->model, experiment->columns[index] - batch_metric_column(experiment->model, 0));
}

batch *experiment_batch(experiment *experiment, size_t repeats)
{
    uint32_t seed = experiment->model->seed;
    if (experiment->batches++ > 0)
        seed = (uint32_t)rng_new(seed, experiment->batches).state & MAX_SEED;
    batch *created = batch_new(experiment->model->about, seed);
    created->repeats = repeats;
    if (repeats > 1 && experiment->seeds)
        created->same_seeds = seed_list_from_json(&created->seeds, experiment->seeds, NULL);
    g_array_append_vals(created->metrics, experiment->model->metrics->data, experiment->model->metrics->len);
    return created;
}

/* Sums about a summary's origin. */
typedef struct higher_powers {
    double cubes, fourths;
} higher_powers;

typedef struct gathering {
    experiment *experiment;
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
    experiment *experiment = gathering->experiment;
    size_t repeats = rows->batch->repeats;
    for (size_t metric = 0; metric < experiment->metric_count; metric++) {
        const double *values = table_column(rows, experiment->columns[metric]);
        summary_add(&experiment->overall[metric], values, rows->rows);
        if (experiment->distributions)
            distribution_add(experiment->distributions->pdata[metric], values, rows->rows);
        for (size_t done = 0; done < rows->rows;) {
            size_t row = rows->first_row + done;
            size_t count = MIN(rows->rows - done, repeats - row % repeats);
            summary_add(&gathering->summaries[row / repeats * experiment->metric_count + metric], values + done, count);
            done += count;
        }
        if (gathering->powers)
            add_powers(&gathering->powers[metric], values, rows->rows, gathering->summaries[metric].origin);
    }
    experiment->spent += rows->rows;
    const double *failed = table_column(rows, batch_failed_column(rows->batch));
    for (size_t row = 0; row < rows->rows; row++) {
        experiment->failed += failed[row] != 0;
        if (failed[row] != 0 && !experiment->first_failure)
            experiment->first_failure = g_strdup(table_note(rows, row)->failure);
    }
    return true;
}

summary *experiment_measure(experiment *experiment, batch *points, table_use use, GError **error)
{
    g_autofree summary *summaries = g_new0(summary, MAX(points->rows / points->repeats * experiment->metric_count, 1));
    if (!experiment->sampler->stream(experiment->sampler, experiment->source, points, use, gather,
                                     &(gathering){experiment, summaries}, error))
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

bool experiment_examine(experiment *experiment, const settings *at, size_t samples, examination *found, GError **error)
{
    *found = (examination){.samples = samples};
    size_t failed_before = experiment->failed;
    higher_powers powers[MAX_EXPERIMENT_METRICS] = {0};
    g_autoptr(batch) rows = experiment_batch(experiment, samples);
    batch_add_point(rows, at->values);
    if (!experiment->sampler->stream(experiment->sampler, experiment->source, rows, TABLE_SHOWN, gather,
                                     &(gathering){experiment, found->measured, powers}, error))
        return false;
    found->failed = experiment->failed - failed_before;
    for (size_t i = 0; i < experiment->metric_count; i++)
        found->kurtosis[i] = kurtosis_of(&found->measured[i], &powers[i]);
    return true;
}

/* NULL if the metric varied. */
static char *why_uninformative(const experiment *experiment, size_t metric)
{
    const summary *seen = &experiment->overall[metric];
    if (seen->count == 0)
        return g_strdup_printf("\"%s\" had no value in any of %s samples.", experiment_metric_name(experiment, metric),
                               count_text(experiment->spent).text);
    if (seen->min == seen->max)
        return g_strdup_printf("\"%s\" is constant: it was %s in all %s samples, at every setting tried.",
                               experiment_metric_name(experiment, metric), number_text(seen->min).text,
                               count_text(seen->count).text);
    return NULL;
}

bool experiment_check_varied(const experiment *experiment, GError **error)
{
    if (experiment->failed == experiment->spent)
        return fail(error, ERROR_INPUT, "Every sample failed. The first: %s", experiment->first_failure);
    for (size_t i = 0; i < experiment->metric_count; i++)
        if (experiment->overall[i].min < experiment->overall[i].max)
            return true;
    g_autofree char *reason = why_uninformative(experiment, 0);
    return fail(error, ERROR_INPUT, "%s Choose another metric.", reason);
}

bool experiment_conclude(const experiment *experiment, GError **error)
{
    if (!experiment_check_varied(experiment, error))
        return false;
    for (size_t i = 0; i < experiment->metric_count; i++) {
        g_autofree char *reason = why_uninformative(experiment, i);
        if (reason)
            sampler_remark(experiment->sampler, "%s", reason);
    }
    if (experiment->failed > 0)
        sampler_remark(experiment->sampler,
                       "%s of %s samples failed, and are left out. The metric \"failed\" shows where. The first: %s",
                       count_text(experiment->failed).text, count_text(experiment->spent).text,
                       experiment->first_failure);
    return true;
}

void experiment_remark_on_sparse(const experiment *experiment, const size_t *counts, const char *place)
{
    for (size_t i = 0; i < experiment->metric_count; i++)
        if (counts[i] > 0 && experiment->overall[i].count > 0)
            sampler_remark(experiment->sampler,
                           "At %s %s%s, most samples had no value for \"%s\". A mean there is of the few that had one.",
                           count_text(counts[i]).text, place, counts[i] == 1 ? "" : "s",
                           experiment_metric_name(experiment, i));
}

double experiment_rounding(const experiment *experiment, size_t metric)
{
    return ROUNDING * fmax(fabs(experiment->overall[metric].min), fabs(experiment->overall[metric].max));
}

void experiment_free(experiment *experiment)
{
    batch_unref(experiment->model);
    g_free(experiment->first_failure);
    g_free(experiment);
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
