/* fit: a metric from samples that someone marked good and bad. */
#include "analyses/printing.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/expression.h"
#include "base/names.h"
#include "stats/cloud.h"
#include "stats/likeness.h"

#include <math.h>

enum { MOST_EXAMPLES = 1000, FEWEST_OF_A_KIND = 2, MOST_METRICS = 100, CENTRE_DIGITS = 5 };
static const double CHANCE_DEVIATIONS = 1.645;

static const option OPTIONS[] = {
    {"good", OPTION_NAMES, "The seeds, or the levels' names, of good samples.", .max = MOST_EXAMPLES},
    {"bad", OPTION_NAMES, "The seeds, or the levels' names, of bad samples.", .max = MOST_EXAMPLES},
    {"examples", OPTION_LIST, "Samples with settings of their own: [{seed, parameters, good}].", .max = MOST_EXAMPLES},
    {"as", OPTION_TEXT, "The new metric's name.", "quality", .max = 60},
    {NULL},
};

static bool seed_of(const description *about, const char *typed, typed_seed *seed, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t row = 1; row <= about->rows && description_row_name(about, (double)row); row++)
        g_ptr_array_add(names, (char *)description_row_name(about, (double)row));
    *seed = seed_of_number(names_find(typed, names) + 1);
    if (seed->number > 0 || (seed_parse(typed, seed, NULL) && (names->len == 0 || !seed_is_text(seed))))
        return true;
    return names->len > 0 ? names_require(typed, names, "level", error) >= 0 : seed_parse(typed, seed, error);
}

static bool add_examples(const study *study, batch *rows, const double *values, GArray *is_good, GError **error)
{
    size_t index;
    json_t *each;
    for (int kind = 0; kind < 2; kind++)
        json_array_foreach(json_object_get(study->options, kind ? "good" : "bad"), index, each) {
            typed_seed seed;
            if (!seed_of(rows->about, json_string_value(each), &seed, error))
                return false;
            batch_add_row(rows, seed, values);
            g_array_append_vals(is_good, &(bool){kind}, 1);
        }
    json_array_foreach(json_object_get(study->options, "examples"), index, each) {
        typed_seed seed;
        settings own;
        if (!seed_from_json(json_object_get(each, "seed"), &seed, NULL) ||
            !json_is_boolean(json_object_get(each, "good")))
            return fail(error, ERROR_USAGE, "Each example needs a \"seed\", and \"good\" as true or false.");
        if (!settings_from_json(rows->about, json_object_get(each, "parameters"), &own, NULL, error))
            return false;
        batch_add_row(rows, seed, json_object_get(each, "parameters") ? own.values : values);
        g_array_append_vals(is_good, &(bool){json_get_flag(each, "good")}, 1);
    }
    return true;
}

static batch *plan(const study *study, GArray *is_good, GError **error)
{
    const char *name = json_get_text(study->options, "as", "");
    if (!g_regex_match_simple("^\\pL[\\pL\\d_]*$", name, 0, 0))
        return fail_null(error, ERROR_INPUT, "A metric's name is a letter, and then letters, digits or _.");
    if (description_find_metric(study->sources[0]->about, name, NULL) >= 0)
        return fail_null(error, ERROR_INPUT, "There is already a metric \"%s\". Give the new one another name.", name);
    settings chosen;
    g_autoptr(batch) rows = study_batch(study, study->sources[0], &chosen, NULL, error);
    if (!rows || !add_examples(study, rows, chosen.values, is_good, error))
        return NULL;
    guint good = 0;
    for (guint i = 0; i < is_good->len; i++)
        good += g_array_index(is_good, bool, i);
    if (MIN(good, is_good->len - good) < FEWEST_OF_A_KIND)
        return fail_null(error, ERROR_INPUT, "Mark at least two samples good and two bad. There are %u and %u.", good,
                         is_good->len - good);
    if (rows->metrics->len == 0 || rows->metrics->len > MOST_METRICS)
        return fail_null(error, ERROR_INPUT, "A fit takes 1 to %d metrics. Choose some with \"metrics\".",
                         MOST_METRICS);
    return g_steal_pointer(&rows);
}

static bool check(const study *study, GError **error)
{
    g_autoptr(GArray) is_good = g_array_new(false, false, sizeof(bool));
    g_autoptr(batch) rows = plan(study, is_good, error);
    return rows != NULL;
}

static double *points_of(table *measured, GError **error)
{
    size_t width = measured->batch->metrics->len;
    g_autofree double *points = g_new0(double, (measured->rows * width));
    for (size_t row = 0; row < measured->rows; row++)
        for (size_t i = 0; i < width; i++) {
            points[row * width + i] = table_metric(measured, i)[row];
            const row_note *note = table_note(measured, row);
            if (isnan(points[row * width + i]))
                return fail_null(error, ERROR_INPUT, "The example with seed %s has no \"%s\": %s.",
                                 seed_text(batch_seed(measured->batch, row)).spelling,
                                 batch_metric(measured->batch, i)->name,
                                 note && note->failure ? note->failure : "leave out the example or the metric");
        }
    return g_steal_pointer(&points);
}

/* "(density - 0.51)", with the digits that the metric's width calls for. */
static void append_offset(GString *text, const batch *rows, const likeness *model, size_t index)
{
    double centre = model->centre[index];
    int digits = (int)CLAMP(CENTRE_DIGITS + log10(fabs(centre) / model->widths[index]), 1, 17);
    expression_append_name(g_string_append_c(text, '('), batch_metric(rows, index)->name);
    g_string_append_printf(text, " %c %.*g)", centre < 0 ? '+' : '-', digits, fabs(centre));
}

static json_t *formula_of(const char *name, const batch *rows, const likeness *model)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%s = logistic(%.4g - abs(", name, model->height);
    for (size_t i = 0; i < model->metrics; i++) {
        double weight = model->weights[i];
        g_string_append_printf(text, "%s%.4g * ", i == 0 ? "" : weight < 0 ? " - " : " + ", i ? fabs(weight) : weight);
        append_offset(text, rows, model, i);
    }
    g_string_append_c(text, ')');
    for (size_t i = 0; i < model->metrics; i++) {
        append_offset(g_string_append(text, " - ("), rows, model, i);
        g_string_append_printf(text, " / %.4g)^2", model->widths[i]);
    }
    return json_string(g_string_append_c(text, ')')->str);
}

static json_t *describe_fit(const study *study, const batch *rows, const examples *marked)
{
    g_autofree double *weights = classifier_fit(marked);
    g_autofree double *means = g_new0(double, marked->width);
    g_autofree double *scales = g_new0(double, marked->width);
    points_measure(marked->points, marked->count, marked->width, means, scales);
    json_t *influence = json_object();
    for (size_t i = 0; i < marked->width; i++)
        json_object_set_new(influence, batch_metric(rows, i)->name,
                            json_measure(scales[i] > 0 ? weights[i] / scales[i] : 0));
    g_autoptr(likeness) model = likeness_fit(marked);
    double accuracy = likeness_accuracy(model, marked);
    /* A fair coin's share of heads has a standard deviation of 0.5 / sqrt(n). */
    if (accuracy < 0.5 + CHANCE_DEVIATIONS * 0.5 / sqrt((double)marked->count))
        sampler_remark(study->sampler,
                       "On %zu examples, guessing could do as well as this fit. Mark more, or choose other metrics.",
                       marked->count);
    const char *name = json_get_text(study->options, "as", "");
    return json_pack("{s:s, s:o, s:o, s:I, s:o}", "metric", name, "derive", formula_of(name, rows, model), "accuracy",
                     json_measure(accuracy), "examples", (json_int_t)marked->count, "influence", influence);
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(GArray) is_good = g_array_new(false, false, sizeof(bool));
    g_autoptr(batch) rows = plan(study, is_good, error);
    g_autoptr(table) measured =
        rows ? sampler_measure(study->sampler, study->sources[0], rows, TABLE_SHOWN, error) : NULL;
    g_autofree double *points = measured ? points_of(measured, error) : NULL;
    if (!points)
        return NULL;
    return describe_fit(study, rows,
                        &(examples){points, &g_array_index(is_good, bool, 0), rows->rows, rows->metrics->len});
}

static void print(const json_t *result, GString *text)
{
    g_autofree char *quoted = g_shell_quote(json_get_text(result, "derive", ""));
    g_string_append_printf(text, "Cross-validated accuracy: %.0f%% on %ld examples (guessing gives 50%%)\nInfluence: ",
                           100 * json_get_number(result, "accuracy", 0), json_get_integer(result, "examples", 0));
    print_assignments(text, json_object_get(result, "influence"));
    g_string_append_printf(
        text, "\n\nTo use it in any command:\n  --derive %s\nTo tune toward the good ones, add:\n  --target %s=1\n",
        quoted, json_get_text(result, "metric", ""));
}

const analysis FIT_ANALYSIS = {
    .name = "fit",
    .summary = "Fit a metric to samples that you marked good and bad.",
    .reading = "The metric is near 1 for samples like the good ones, and near 0 for those like the bad ones or like "
               "none; its accuracy is on marks that it "
               "was not shown, where guessing gives 50%.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
