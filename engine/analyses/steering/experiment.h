/* An experiment on a generator: what the analyses of parameters share. They give it settings, and get back a summary
 * of each metric at each. "failed" counts as a metric here, and its mean is the share of samples that failed. */
#pragma once

#include "analyses/analysis.h"
#include "stats/summary.h"

enum { MAX_EXPERIMENT_METRICS = 64 };

typedef struct experiment {
    sampler *sampler;
    const study_source *source;
    const description *about;
    settings base;       /* the defaults, with "set" applied */
    parameter_set named; /* by "set" */

    size_t moved[MAX_PARAMETERS]; /* the positions of the parameters that the analysis moves */
    size_t moved_count;

    batch *model;        /* it has the seed and the source's metrics, and no rows */
    const json_t *seeds; /* the option, or NULL */
    size_t columns[MAX_METRICS + 1];
    size_t metric_count;
    summary overall[MAX_EXPERIMENT_METRICS]; /* of every row so far */
    GPtrArray *distributions;                /* if it is set, one for each metric, which is given the rows too */

    size_t batches, spent, failed;
    char *first_failure;
} experiment;

/* `metrics` is a list of names. If it is empty, the options "metric" and "metrics" choose, and then the source. */
experiment *experiment_new(const study *study, const json_t *metrics, GError **error);

/* Moves the parameters that `only` names or, if it is empty, all that are not `fixed` or held, with those in the option
 * "vary". It is an error to be left with fewer than `fewest`. */
bool experiment_choose_parameters(experiment *experiment, const study *study, const json_t *only,
                                  const parameter_set *fixed, size_t fewest, GError **error);

/* Refuses a `result` that would have more than `most` of its `unit`, and says how to make it smaller. */
bool experiment_check_size(const char *result, size_t count, const char *unit, size_t most, GError **error);

static inline const parameter *experiment_parameter(const experiment *experiment, size_t index)
{
    return &experiment->about->parameters[experiment->moved[index]];
}

static inline const char *experiment_metric_name(const experiment *experiment, size_t index)
{
    return batch_column_name(experiment->model, experiment->columns[index]);
}

/* Its name and natural bounds. */
const metric *experiment_metric(const experiment *experiment, size_t index);

/* An empty batch whose seeds are unrelated to those of the batches before it. */
batch *experiment_batch(experiment *experiment, size_t repeats);

/* For each of the batch's points in turn, a summary of each metric. For g_free. */
summary *experiment_measure(experiment *experiment, batch *points, table_use use, GError **error);

/* A close look at one setting. */
typedef struct examination {
    size_t samples, failed;
    summary measured[MAX_EXPERIMENT_METRICS];
    double kurtosis[MAX_EXPERIMENT_METRICS]; /* 3 for a normal metric, and NaN for a constant one */
} examination;

/* Its rows become the run's table. */
bool experiment_examine(experiment *experiment, const settings *at, size_t samples, examination *found, GError **error);

/* It is an error if every sample so far failed, or no metric varied. */
bool experiment_check_varied(const experiment *experiment, GError **error);

/* The same, and then remarks on the metrics that never varied and on failed samples. */
bool experiment_conclude(const experiment *experiment, GError **error);

/* `counts` has, for each metric, the number of a result's points or cells at which it was mostly undefined. */
void experiment_remark_on_sparse(const experiment *experiment, const size_t *counts, const char *place);

/* A difference in the metric that rounding alone could make. */
double experiment_rounding(const experiment *experiment, size_t metric);

void experiment_free(experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(experiment, experiment_free)

/* Up to `most` evenly spaced values from one end of the range to the other; every choice, however many. Of doubles. */
GArray *parameter_stops(const parameter *parameter, size_t most);

/* The nearest value that the parameter allows. A real one keeps few enough digits to be read and retyped, and enough to
 * tell values apart within this share of its range. */
double parameter_tidy_within(const parameter *parameter, double value, double share);

static inline double parameter_tidy(const parameter *parameter, double value)
{
    return parameter_tidy_within(parameter, value, 1);
}

/* Whether most of `samples` had no value, so that a mean of the others speaks for few. */
static inline bool is_mostly_undefined(const summary *measured, size_t samples)
{
    return 2 * measured->count < samples;
}
