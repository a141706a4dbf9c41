/* Tuning: a search for the settings whose output is where the user wants it, and a check of what it found. */
#include "analyses/printing.h"
#include "analyses/steering/search.h"
#include "analyses/steering/verdict.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/distribution.h"

/* One sample in this many is kept back for the check. */
enum { CHECK_DIVISOR = 10, FEWEST_CHECKED = 8 };

static const option OPTIONS[] = {
    {"target", OPTION_ASSIGNMENTS, "A metric's wanted mean, density=0.4, or its mean and spread, density=0.4+-0.02.",
     .required = true},
    {"budget", OPTION_INTEGER, "How many samples to spend, the final check among them.", "10000", 40, MAX_BUDGET},
    {"method", OPTION_CHOICE, "racing, or climbing: Danesh's random search with hill climbing.", "racing",
     .choices = (const char *const[]){"racing", "climbing", NULL}},
    {"hold", OPTION_NAMES, "Parameters to leave as they are. Those that are set are held too.", .max = MAX_PARAMETERS},
    {"vary", OPTION_NAMES, "Parameters to tune although they are held or set.", .max = MAX_PARAMETERS},
    {"tolerance", OPTION_NUMBER,
     "The miss that counts as reached, as a share of the metric's range, or of five times the target if that is less.",
     "0.01", 1e-6, 1},
    {"within", OPTION_ASSIGNMENTS, "A target's own tolerance, in the metric's units: density=0.02."},
    {NULL},
};

static json_t *names_of_targets(const study *study, GError **error)
{
    json_t *targets = json_object_get(study->options, "target");
    if (json_object_size(targets) == 0 || json_object_size(targets) > MAX_TARGETS)
        return fail_null(error, ERROR_INPUT, "Give from 1 to %d targets, such as density=0.4.", MAX_TARGETS);
    json_auto_t *names = json_array();
    json_auto_t *seen = json_object();
    const char *name;
    json_t *target;
    json_object_foreach(targets, name, target) {
        const description *about = study->sources[0]->about;
        int position = description_find_metric(about, name, NULL);
        g_autofree char *meant = position < 0 ? g_ascii_strdown(name, -1) : g_strdup(about->metrics[position].name);
        if (json_object_get(seen, meant))
            return fail_null(error, ERROR_INPUT, "\"%s\" has two targets.", meant);
        json_object_set(seen, meant, target);
        json_array_append_new(names, json_string(name));
    }
    return json_incref(names);
}

static experiment *plan(const study *study, goal *goal, GError **error)
{
    json_auto_t *names = names_of_targets(study, error);
    g_autoptr(experiment) experiment = names ? experiment_new(study, names, error) : NULL;
    parameter_set held;
    if (!experiment || !goal_read(goal, experiment, study->options, error) ||
        !settings_free_parameters(experiment->about, NULL, json_object_get(study->options, "hold"), &held, error))
        return NULL;
    parameter_set fixed = held;
    for (size_t i = 0; i < sizeof fixed.bits; i++)
        fixed.bits[i] |= experiment->named.bits[i];
    if (!experiment_choose_parameters(experiment, study, NULL, &fixed, 1, error))
        return NULL;
    for (size_t i = 0; i < experiment->moved_count; i++)
        if (parameter_set_has(&held, experiment->moved[i]))
            return fail_null(error, ERROR_USAGE, "\"%s\" is in both \"hold\" and \"vary\".",
                             experiment_parameter(experiment, i)->name);
    return g_steal_pointer(&experiment);
}

static bool check(const study *study, GError **error)
{
    goal goal;
    g_autoptr(experiment) experiment = plan(study, &goal, error);
    return experiment != NULL;
}

/* The search's own figures flatter its winner, which won partly by luck. These come from seeds that it never saw. */
static json_t *check_afresh(const study *study, search *search, const settings *best, size_t samples, GError **error)
{
    experiment *experiment = search->experiment;
    examination fresh;
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func((GDestroyNotify)distribution_free);
    for (size_t i = 0; i < experiment->metric_count; i++)
        g_ptr_array_add(figures, distribution_new(NULL, samples, experiment->metric_count));
    experiment->distributions = figures;
    bool is_examined = experiment_examine(experiment, best, samples, &fresh, error);
    experiment->distributions = NULL;
    if (!is_examined || !experiment_conclude(experiment, error))
        return NULL;
    json_t *metrics = json_object();
    for (size_t i = 0; i < experiment->metric_count; i++)
        json_object_set_new(metrics, experiment_metric_name(experiment, i), distribution_to_json(figures->pdata[i]));
    if (!distribution_is_exact(figures->pdata[0]))
        study_remark(study, "The median, p05 and p95 are approximate: they come from a random subsample.");
    json_t *tuned = json_array();
    for (size_t i = 0; i < experiment->moved_count; i++)
        json_array_append_new(tuned, json_string(experiment_parameter(experiment, i)->name));
    json_t *result = json_pack("{s:o, s:o, s:I}", "parameters", settings_to_json(experiment->about, best->values),
                               "tuned", tuned, "samples", (json_int_t)experiment->spent);
    json_object_update_new(result, verdict_on(&search->goal, experiment, &fresh));
    json_object_update_new(result,
                           json_pack("{s:{s:I, s:I, s:o}, s:O}", "check", "samples", (json_int_t)samples, "failed",
                                     (json_int_t)fresh.failed, "metrics", metrics, "trail", search->trail));
    return result;
}

static json_t *run(const study *study, GError **error)
{
    search search = {0};
    g_autoptr(experiment) experiment = search.experiment = plan(study, &search.goal, error);
    if (!experiment)
        return NULL;
    size_t budget = (size_t)json_get_integer(study->options, "budget", 0);
    json_auto_t *trail = search.trail = json_array();
    g_autoptr(GArray) outliers = search.outliers = g_array_new(false, false, sizeof(outlier));
    search.budget = budget - MAX(budget / CHECK_DIVISOR, FEWEST_CHECKED);
    search.random = rng_new(experiment->model->seed, 0);
    study->sampler->expect(study->sampler, budget);
    bool races = g_str_equal(json_get_text(study->options, "method", ""), "racing");
    search.surveys_evenly = races;
    settings best;
    if (!(races ? search_by_racing : search_by_climbing)(&search, &best, error) ||
        !outliers_weigh(outliers, &search.goal, experiment, budget - experiment->spent, error))
        return NULL;
    return check_afresh(study, &search, &best, budget - experiment->spent, error);
}

static void print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "%s\n\n", json_get_text(result, "verdict", ""));
    print_table(text, json_object_get(result, "targets"),
                (const char *const[]){"metric", "of", "target", "tolerance", "found", "error", "outcome", NULL});
    g_string_append_c(text, '\n');
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(result, "parameters"), name, value) {
        g_autofree char *shown = json_is_number(value)
                                     ? g_strdup(number_text(json_number_value(value)).text)
                                     : json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        g_string_append_printf(text, "%s = %s\n", name, shown);
    }
}

const analysis TUNE_ANALYSIS = {
    .name = "tune",
    .summary = "Search for the settings that give the metrics that you want.",
    .reading = "What was found is measured again on seeds that the search never saw, so it is what those settings "
               "will give you.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .options_as_read = goal_options_as_read,
    .run = run,
    .print = print,
};
