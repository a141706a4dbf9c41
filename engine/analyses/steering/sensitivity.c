/* Sensitivity: the share of each metric's variance that is owed to each parameter. The seed is one more factor, since
 * otherwise its noise would swell every parameter's total. */
#include "analyses/printing.h"
#include "analyses/steering/experiment.h"
#include "stats/even_shares.h"
#include "stats/sobol.h"

#include <math.h>

enum { ROWS_A_BATCH = 16384 };
static const double HARMLESS_UNDEFINED_SHARE = 0.02;

static const option OPTIONS[] = {
    {"parameter", OPTION_NAMES, "The parameters to vary. Default: all that are neither held nor set.",
     .max = MAX_PARAMETERS},
    {"metric", OPTION_NAMES, "The metrics to explain; \"failed\" is whether a sample fails.",
     .max = MAX_EXPERIMENT_METRICS},
    {"vary", OPTION_NAMES, "Held parameters to vary as well.", .max = MAX_PARAMETERS},
    {"samples", OPTION_INTEGER, "How many trials to make. Each takes three samples, and one more a parameter.", "8192",
     16, 10000000},
    SEEDS_OPTION,
    {NULL},
};

static experiment *plan(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = experiment_new(study, NULL, error);
    if (!experiment || !experiment_choose_parameters(experiment, study, json_object_get(study->options, "parameter"),
                                                     &experiment->named, 1, error))
        return NULL;
    return g_steal_pointer(&experiment);
}

static bool check(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    return experiment != NULL;
}

enum { ROW_A, ROW_B, FIRST_MIXED_ROW };

/* The seed is the last factor. */
static size_t rows_a_trial(const experiment *experiment)
{
    return FIRST_MIXED_ROW + experiment->moved_count + 1;
}

static void add_trial(const experiment *experiment, even_shares *sequence, typed_seed seed_a, typed_seed seed_b,
                      batch *rows)
{
    double shares[2 * MAX_PARAMETERS];
    even_shares_next(sequence, shares);
    settings sides[] = {experiment->base, experiment->base};
    for (size_t i = 0; i < 2 * experiment->moved_count; i++)
        sides[i % 2].values[experiment->moved[i / 2]] =
            setting_at_share(experiment_parameter(experiment, i / 2), shares[i]);
    batch_add_row(rows, seed_a, sides[ROW_A].values);
    batch_add_row(rows, seed_b, sides[ROW_B].values);
    for (size_t i = 0; i < experiment->moved_count; i++) {
        settings mixed = sides[ROW_A];
        mixed.values[experiment->moved[i]] = sides[ROW_B].values[experiment->moved[i]];
        batch_add_row(rows, seed_a, mixed.values);
    }
    batch_add_row(rows, seed_b, sides[ROW_A].values);
}

/* `sums` has, for each metric in turn, one for each factor. */
static typed_seed draw_seed(const seed_list *given, size_t position, rng *random)
{
    return given->count > 0 ? seed_list_at(given, position % given->count)
                            : seed_of_number((gint64)(rng_bits(random) & MAX_SEED));
}

static bool run_trials(experiment *experiment, size_t trials, sobol *sums, GError **error)
{
    size_t factors = experiment->moved_count + 1;
    rng random = rng_new(experiment->model->seed, 0);
    g_auto(seed_list) given = {0};
    seed_list_from_json(&given, experiment->seeds, NULL);
    g_autoptr(even_shares) sequence = even_shares_new(2 * experiment->moved_count, &random);
    for (size_t done = 0; done < trials;) {
        size_t count = MIN(trials - done, ROWS_A_BATCH / rows_a_trial(experiment));
        g_autoptr(batch) rows = experiment_batch(experiment, 1);
        for (size_t trial = done; trial < done + count; trial++) {
            typed_seed seed_a = draw_seed(&given, trial, &random);
            add_trial(experiment, sequence, seed_a, draw_seed(&given, trial + 1, &random), rows);
        }
        g_autofree summary *measured = experiment_measure(experiment, rows, TABLE_WORKING, error);
        if (!measured)
            return false;
        size_t stride = experiment->metric_count;
        for (size_t trial = 0; trial < count; trial++, done++)
            for (size_t metric = 0; metric < stride; metric++) {
                const summary *values = measured + trial * rows_a_trial(experiment) * stride + metric;
                for (size_t factor = 0; factor < factors; factor++)
                    sobol_add(&sums[metric * factors + factor], done * SOBOL_GROUPS / trials,
                              summary_mean(&values[ROW_A * stride]), summary_mean(&values[ROW_B * stride]),
                              summary_mean(&values[(FIRST_MIXED_ROW + factor) * stride]));
            }
    }
    return true;
}

static double undefined_share(const experiment *experiment, size_t metric)
{
    return 1 - (double)experiment->overall[metric].count / (double)experiment->spent;
}

/* The estimators assume that every trial counts. Leaving out many bends the indices. */
static void remark_on_gaps(const experiment *experiment)
{
    g_autoptr(GString) gaps = g_string_new("");
    for (size_t metric = 0; metric < experiment->metric_count; metric++) {
        double undefined = undefined_share(experiment, metric);
        if (undefined > HARMLESS_UNDEFINED_SHARE && undefined < 1)
            g_string_append_printf(gaps, "\"%s\" had no value in %.0f%% of the samples. ",
                                   experiment_metric_name(experiment, metric), 100 * undefined);
    }
    if (gaps->len > 0)
        sampler_remark(experiment->sampler,
                       "%sSuch indices are of the other trials alone, and so are only approximate.", gaps->str);
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(experiment) experiment = plan(study, error);
    if (!experiment)
        return NULL;
    size_t trials = (size_t)json_get_integer(study->options, "samples", 0);
    size_t factors = experiment->moved_count + 1;
    study->sampler->expect(study->sampler, trials * rows_a_trial(experiment));
    g_autofree sobol *sums = g_new0(sobol, experiment->metric_count * factors);
    if (!run_trials(experiment, trials, sums, error) || !experiment_conclude(experiment, error))
        return NULL;

    remark_on_gaps(experiment);
    json_t *metrics = json_object();
    for (size_t metric = 0; metric < experiment->metric_count; metric++) {
        const sobol *own = &sums[metric * factors];
        json_t *parameters = json_object();
        for (size_t i = 0; i < experiment->moved_count; i++)
            json_object_set_new(parameters, experiment_parameter(experiment, i)->name, sobol_to_json(&own[i]));
        json_object_set_new(metrics, experiment_metric_name(experiment, metric),
                            json_pack("{s:o, s:o, s:o, s:o}", "sd",
                                      json_measure(summary_deviation(&experiment->overall[metric])), "undefined",
                                      json_measure(undefined_share(experiment, metric)), "parameters", parameters,
                                      "seed", sobol_to_json(&own[experiment->moved_count])));
    }
    return json_pack("{s:o, s:I, s:I}", "metrics", metrics, "samples", (json_int_t)experiment->spent, "failed",
                     (json_int_t)experiment->failed);
}

static char *with_interval(const json_t *indices, const char *key, const char *interval_key)
{
    const json_t *interval = json_object_get(indices, interval_key);
    if (!json_is_array(interval))
        return g_strdup("-");
    return g_strdup_printf("%.3f (%.3f to %.3f)", json_get_number(indices, key, 0),
                           json_number_value(json_array_get(interval, 0)),
                           json_number_value(json_array_get(interval, 1)));
}

static void add_line(json_t *lines, const char *name, const json_t *indices)
{
    g_autofree char *first = with_interval(indices, "first", "first_interval");
    g_autofree char *total = with_interval(indices, "total", "total_interval");
    json_object_set_new(lines, name, json_pack("{s:s, s:s}", "alone", first, "in all", total));
}

static void print(const json_t *result, GString *text)
{
    const char *metric_name;
    json_t *metric;
    json_object_foreach(json_object_get(result, "metrics"), metric_name, metric) {
        json_auto_t *lines = json_object();
        const char *name;
        json_t *indices;
        json_object_foreach(json_object_get(metric, "parameters"), name, indices)
            add_line(lines, name, indices);
        add_line(lines, "(the seed)", json_object_get(metric, "seed"));
        g_string_append(text, text->len > 0 ? "\n" : "");
        print_table(text, lines, (const char *const[]){metric_name, "alone", "in all", NULL});
    }
}

const analysis SENSITIVITY_ANALYSIS = {
    .name = "sensitivity",
    .summary = "Find which parameters matter to which metric, and how much is only the seed.",
    .reading = "Each figure is a share of the metric's variance over all settings: \"alone\" is what the parameter "
               "explains by itself, and \"in all\" adds what it does together with the others.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
