/* compare: how far apart the ranges of two or more sources are. */
#include "analyses/compare_distances.h"
#include "analyses/compare_outcomes.h"
#include "analyses/compare_table.h"
#include "analyses/compare_tiles.h"
#include "analyses/printing.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/energy.h"
#include "stats/summary.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

enum { USUAL_SAMPLES = 1000, COVERAGE_BINS = 20, FEWEST_WITH_OUTLIERS = 20 };

static const option OPTIONS[] = {
    RANGE_OPTIONS("1,000"),
    {"against", OPTION_ASSIGNMENTS, "Sets a parameter of every source but the first."},
    {"points", OPTION_INTEGER, "The most rows of a source that the test uses; more are subsampled.", "1000", 2,
     ENERGY_MOST_POINTS},
    {"levels", OPTION_INTEGER,
     "The most levels of a source whose tiles are compared; 0 for none. Default: every file, and 10,000 of a "
     "generator.",
     NULL, 0, MOST_COMPARED_LEVELS},
    {"pattern_size", OPTION_INTEGER, "The side of the square patterns that tile divergence counts.", "2", 1, 8},
    {"diversity", OPTION_FLAG, "Also measure how unlike each source's levels are, by compression and edit distance."},
    {"nearest", OPTION_CHOICE, "Also find each level's nearest in the first source, by hamming or edit distance.",
     .choices = (const char *const[]){"hamming", "edit", NULL}},
    {"table", OPTION_CHOICE, "Print only each metric's mean and standard deviation by source, as csv or latex.",
     .choices = (const char *const[]){"csv", "latex", NULL}},
    {"fail_on_drift", OPTION_FLAG,
     "Exit with status 1 if any source differs from the first, or has an outcome that it never had."},
    {"alpha", OPTION_NUMBER, "The p-value under which two sources are said to differ.", "0.01", 0.002, 1},
    {"tolerance", OPTION_NUMBER, "An energy distance up to this is never drift, however sure.", "0", 0, 100},
    {NULL},
};

typedef struct comparison {
    const study *study;
    json_t *metrics;
    batch *batches[MAX_SOURCES];
    cloud *clouds[MAX_SOURCES];
    tile_sample tiles[MAX_SOURCES];
    tile_alphabet *alphabet;
    summary *summaries[MAX_SOURCES]; /* of each metric, over all the rows that meet the conditions */
    outcomes outcomes[MAX_SOURCES];
    size_t measuring;
    double low[MAX_METRICS], high[MAX_METRICS];
    size_t axes[2];
    size_t fewest_points;
} comparison;

static void comparison_clear(comparison *comparison)
{
    for (size_t i = 0; i < MAX_SOURCES; i++) {
        g_clear_pointer(&comparison->batches[i], batch_unref);
        g_clear_pointer(&comparison->clouds[i], cloud_free);
        g_free(comparison->summaries[i]);
        json_decref(comparison->outcomes[i].categories);
        tile_sample_clear(&comparison->tiles[i]);
    }
    g_hash_table_unref(comparison->alphabet);
    json_decref(comparison->metrics);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(comparison, comparison_clear)

static bool plan_all(comparison *comparison, GError **error)
{
    const study *study = comparison->study;
    size_t total = 0;
    for (size_t i = 0; i < study->source_count; i++) {
        batch *rows = comparison->batches[i] = range_batch(study, i, comparison->metrics, USUAL_SAMPLES, error);
        json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
        size_t points = (size_t)json_get_integer(study->options, "points", 0);
        comparison->clouds[i] = filters ? cloud_new(rows, comparison->metrics, filters, points, error) : NULL;
        if (!comparison->clouds[i])
            return false;
        comparison->summaries[i] = g_new0(summary, comparison->clouds[i]->width);
        comparison->outcomes[i] = (outcomes){comparison->clouds[i], comparison->summaries[i]};
        tile_sample_begin(&comparison->tiles[i], study, study->sources[i], rows);
        total += rows->rows;
    }
    study->sampler->expect(study->sampler, total);
    return true;
}

static bool add_table(table *rows, void *context, GError **error)
{
    comparison *comparison = context;
    size_t index = comparison->measuring;
    cloud *cloud = comparison->clouds[index];
    g_autofree bool *passes = filter_apply(&cloud->filter, rows);
    for (size_t i = 0; i < cloud->width; i++) {
        const double *values = table_column(rows, cloud->columns[i]);
        for (size_t first = 0, end; first < rows->rows; first = end + 1) {
            for (end = first; end < rows->rows && passes[end];)
                end++;
            summary_add(&comparison->summaries[index][i], values + first, end - first);
        }
    }
    outcomes_add(&comparison->outcomes[index], rows, passes);
    tile_sample_choose(&comparison->tiles[index], rows, passes);
    return cloud_add(rows, cloud, error);
}

static bool measure(comparison *comparison, size_t index, GError **error)
{
    const study *study = comparison->study;
    const study_source *source = study->sources[index];
    cloud *cloud = comparison->clouds[index];
    comparison->measuring = index;
    if (!study->sampler->stream(study->sampler, source, comparison->batches[index], TABLE_SHOWN, add_table, comparison,
                                error))
        return false;
    if (cloud->count == 0)
        return fail(error, ERROR_INPUT, "%s has no row %s.", source->name,
                    cloud->undefined > 0 ? "in which every metric is defined" : "that meets the conditions");
    if (cloud->undefined > 0)
        study_remark(study, "%s rows of %s failed or have an undefined metric, and were left out.",
                     count_text(cloud->undefined).text, source->name);
    if (cloud->whole > cloud->count)
        study_remark(study, "The test used %s random rows of the %s of %s.", count_text(cloud->count).text,
                     count_text(cloud->whole).text, source->name);
    comparison->fewest_points = MIN(comparison->fewest_points, cloud->count);
    for (size_t point = 0; point < cloud->count; point++)
        for (size_t i = 0; i < cloud->width; i++) {
            bool is_first = index == 0 && point == 0;
            comparison->low[i] = fmin(is_first ? NAN : comparison->low[i], cloud_point(cloud, point)[i]);
            comparison->high[i] = fmax(is_first ? NAN : comparison->high[i], cloud_point(cloud, point)[i]);
        }
    return tile_sample_read(&comparison->tiles[index], study, comparison->alphabet, error);
}

/* Coverage is over the first two metrics that vary. */
static void choose_axes(comparison *comparison)
{
    size_t chosen = 0;
    for (size_t i = 0; i < json_array_size(comparison->metrics); i++)
        if (comparison->low[i] == comparison->high[i])
            study_remark(comparison->study, "\"%s\" is the same in every row, so it adds nothing to a distance.",
                         json_string_value(json_array_get(comparison->metrics, i)));
        else if (chosen < 2)
            comparison->axes[1] = comparison->axes[chosen++] = i;
}

/* One wild row would squeeze all the others into one cell, so the bounds reach no further beyond any source's middle
 * 98% than that is wide. */
static void leave_out_outliers(comparison *comparison, size_t column)
{
    const study *study = comparison->study;
    double usual[2] = {INFINITY, -INFINITY};
    for (size_t i = 0; i < study->source_count; i++) {
        const cloud *cloud = comparison->clouds[i];
        g_autofree double *values = g_new(double, cloud->count);
        for (size_t point = 0; point < cloud->count; point++)
            values[point] = cloud_point(cloud, point)[column];
        gsl_sort(values, 1, cloud->count);
        size_t spare = cloud->count < FEWEST_WITH_OUTLIERS ? 0 : MAX(cloud->count / 100, 1);
        usual[0] = fmin(usual[0], values[spare]);
        usual[1] = fmax(usual[1], values[cloud->count - 1 - spare]);
    }
    double width = usual[1] - usual[0];
    bool has_low = width > 0 && comparison->low[column] < usual[0] - width;
    bool has_high = width > 0 && comparison->high[column] > usual[1] + width;
    comparison->low[column] = has_low ? usual[0] : comparison->low[column];
    comparison->high[column] = has_high ? usual[1] : comparison->high[column];
    if (has_low || has_high)
        study_remark(study, "Coverage is of \"%s\" from %.4g to %.4g. The few rows beyond count in the nearest cell.",
                     json_string_value(json_array_get(comparison->metrics, column)), comparison->low[column],
                     comparison->high[column]);
}

/* Every source gets the same bounds and bins. More points cover more, so only equal numbers can be compared. */
static double coverage(const comparison *comparison, const cloud *cloud, size_t points)
{
    bool is_held[COVERAGE_BINS * COVERAGE_BINS] = {0};
    int held = 0;
    for (size_t i = 0; i < points; i++) {
        int cell = 0;
        for (int axis = 0; axis < 2; axis++) {
            size_t column = comparison->axes[axis];
            double value = cloud_point(cloud, i * cloud->count / points)[column];
            double share = (value - comparison->low[column]) / (comparison->high[column] - comparison->low[column]);
            cell = cell * COVERAGE_BINS + (share > 0 ? (int)fmin(share * COVERAGE_BINS, COVERAGE_BINS - 1) : 0);
        }
        held += !is_held[cell];
        is_held[cell] = true;
    }
    return (double)held / (COVERAGE_BINS * COVERAGE_BINS);
}

/* A category's values are only numbered, so its mean belongs in no table. */
static bool is_category(const comparison *comparison, const char *metric)
{
    for (size_t i = 0; i < comparison->study->source_count; i++)
        if (json_object_get(comparison->outcomes[i].categories, metric))
            return true;
    return false;
}

static json_t *describe_source(const comparison *comparison, size_t index)
{
    const cloud *cloud = comparison->clouds[index];
    json_t *named = json_object();
    json_t *deviations = json_object();
    json_t *counts = json_object();
    for (size_t i = 0; i < cloud->width; i++) {
        const char *metric = json_string_value(json_array_get(comparison->metrics, i));
        const summary *values = &comparison->summaries[index][i];
        json_object_set_new(named, metric, json_measure(summary_mean(values)));
        json_object_set_new(counts, metric, json_integer((json_int_t)values->count));
        if (!is_category(comparison, metric))
            json_object_set_new(deviations, metric, json_measure(summary_deviation(values)));
    }
    return json_pack("{s:s, s:I, s:I, s:f, s:I, s:f, s:I, s:o, s:o, s:o}", "name",
                     comparison->study->sources[index]->name, "rows", (json_int_t)cloud->whole, "left_out",
                     (json_int_t)cloud->undefined, "coverage", coverage(comparison, cloud, comparison->fewest_points),
                     "coverage_rows", (json_int_t)comparison->fewest_points, "own_coverage",
                     coverage(comparison, cloud, cloud->count), "own_coverage_rows", (json_int_t)cloud->count, "means",
                     named, "sds", deviations, "counts", counts);
}

/* Fisher's exact test, two-sided by doubling. A generator that has begun to fail has drifted, though what is left of it
 * may look the same. */
static double p_of_rows_left_out(const cloud *first, const cloud *second)
{
    unsigned here = (unsigned)first->undefined;
    unsigned bad = (unsigned)(first->undefined + second->undefined);
    unsigned good = (unsigned)(first->whole + second->whole);
    unsigned drawn = (unsigned)(first->undefined + first->whole);
    if (bad == 0)
        return 1;
    double as_many = here == 0 ? 1 : gsl_cdf_hypergeometric_Q(here - 1, bad, good, drawn);
    return fmin(2 * fmin(gsl_cdf_hypergeometric_P(here, bad, good, drawn), as_many), 1);
}

static json_t *compare_pair(const comparison *comparison, size_t first, size_t second)
{
    const study *study = comparison->study;
    energy found = energy_between(comparison->clouds[first], comparison->clouds[second], comparison->batches[0]->seed);
    double p_left_out = p_of_rows_left_out(comparison->clouds[first], comparison->clouds[second]);
    double alpha = json_get_number(study->options, "alpha", 0);
    bool differ = (found.p_value < alpha && found.distance > json_get_number(study->options, "tolerance", 0)) ||
                  p_left_out < alpha;
    json_t *pair = json_pack("{s:s, s:s, s:[i, i], s:o, s:o, s:o, s:b}", "first", study->sources[first]->name, "second",
                             study->sources[second]->name, "sources", (int)first, (int)second, "energy_distance",
                             json_measure(found.distance), "p_value", json_measure(found.p_value), "p_left_out",
                             json_measure(p_left_out), "differ", differ);
    tile_sample_compare(study, &comparison->tiles[first], &comparison->tiles[second], pair);
    return pair;
}

static void remark_on_coverage(const comparison *comparison)
{
    const study *study = comparison->study;
    for (size_t i = 0; i < study->source_count; i++)
        if (comparison->clouds[i]->count > comparison->fewest_points)
            study_remark(study,
                         "Coverage grows with the number of rows, so every source's is of %s, which is all that the "
                         "smallest has. With %s rows, %s covers %.1f%%.",
                         count_text(comparison->fewest_points).text, count_text(comparison->clouds[i]->count).text,
                         study->sources[i]->name,
                         100 * coverage(comparison, comparison->clouds[i], comparison->clouds[i]->count));
}

/* Gives whether there are any. */
static bool add_new_outcomes(const comparison *comparison, size_t index, json_t *pair)
{
    const study *study = comparison->study;
    json_t *found = outcomes_new_in(&comparison->outcomes[index], &comparison->outcomes[0], comparison->metrics);
    json_object_set_new(pair, "new_outcomes", found);
    g_autofree char *listed = print_value(found);
    if (json_array_size(found) > 0)
        study_remark(study, "%s has what %s never had: %s.", study->sources[index]->name, study->sources[0]->name,
                     listed);
    return json_array_size(found) > 0;
}

static json_t *conclude(const comparison *comparison)
{
    size_t count = comparison->study->source_count;
    json_t *listed = json_array();
    json_t *pairs = json_array();
    bool drifted = false;
    for (size_t first = 0; first < count; first++) {
        json_array_append_new(listed, describe_source(comparison, first));
        for (size_t second = first + 1; second < count; second++) {
            json_t *pair = compare_pair(comparison, first, second);
            drifted |= first == 0 && (add_new_outcomes(comparison, second, pair) || json_get_flag(pair, "differ"));
            json_array_append_new(pairs, pair);
        }
    }
    bool fails = drifted && json_get_flag(comparison->study->options, "fail_on_drift");
    return json_pack("{s:o, s:o, s:O, s:[O, O], s:b, s:s*}", "pairs", pairs, "sources", listed, "compared",
                     comparison->metrics, "coverage_of", json_array_get(comparison->metrics, comparison->axes[0]),
                     json_array_get(comparison->metrics, comparison->axes[1]), "drifted", drifted, "failed_check",
                     fails ? "The range has drifted from the first source's." : NULL);
}

/* The first source's pairs come first. */
static bool add_paper_measures(const comparison *comparison, json_t *result, GError **error)
{
    const study *study = comparison->study;
    const tile_sample *tiles = comparison->tiles;
    const json_t *sources = json_object_get(result, "sources");
    const json_t *pairs = json_object_get(result, "pairs");
    for (size_t i = 0; i < study->source_count; i++)
        if (!distances_add_diversity(study, &tiles[i], json_array_get(sources, i), error) ||
            (i > 0 && !distances_add_nearest(study, &tiles[0], &tiles[i], json_array_get(pairs, i - 1), error)))
            return false;
    json_object_set_new(result, "mean_table", mean_table_of(sources));
    json_copy_member(result, study->options, "pattern_size");
    if (json_get_text(study->options, "table", NULL))
        json_object_set(result, "table_format", json_object_get(study->options, "table"));
    return true;
}

static json_t *run(const study *study, GError **error)
{
    g_auto(comparison) comparison = {study, range_metrics(study, error), .alphabet = tile_alphabet_new(),
                                     .fewest_points = G_MAXSIZE};
    if (!comparison.metrics || !plan_all(&comparison, error))
        return NULL;
    for (size_t i = 0; i < study->source_count; i++)
        if (!measure(&comparison, i, error))
            return NULL;
    choose_axes(&comparison);
    leave_out_outliers(&comparison, comparison.axes[0]);
    leave_out_outliers(&comparison, comparison.axes[1]);
    remark_on_coverage(&comparison);
    json_auto_t *result = conclude(&comparison);
    return add_paper_measures(&comparison, result, error) ? json_incref(result) : NULL;
}

static void print(const json_t *result, GString *text)
{
    const char *format = json_get_text(result, "table_format", NULL);
    if (format) {
        g_string_append(text, json_get_text(json_object_get(result, "mean_table"), format, ""));
        return;
    }
    g_autofree char *covered = print_value(json_object_get(result, "coverage_of"));
    g_autofree char *compared = print_value(json_object_get(result, "compared"));
    g_string_append_printf(text, "Compared on %s\nCoverage is of %s\n\n", compared, covered);
    print_table(text, json_object_get(result, "sources"),
                (const char *const[]){"name", "rows", "coverage", "coverage_rows", NULL});
    g_string_append_c(text, '\n');
    const json_t *pairs = json_object_get(result, "pairs");
    bool has_tiles = false;
    for (size_t i = 0; i < json_array_size(pairs); i++)
        has_tiles |= json_object_get(json_array_get(pairs, i), "tile_divergence") != NULL;
    print_table(text, pairs,
                (const char *const[]){"first", "second", "energy_distance", "p_value", "differ",
                                      has_tiles ? "tile_divergence" : NULL, "longest_copy", "duplicates", NULL});
    distances_print(result, text);
}

const analysis COMPARE_ANALYSIS = {
    .name = "compare",
    .summary = "Measure how far apart the ranges of generators, runs or sets of levels are.",
    .reading = "The energy distance is 0 for ranges that are alike, and a p-value under 0.01 means that chance is "
               "unlikely to explain the difference.",
    .min_sources = 2,
    .max_sources = MAX_SOURCES,
    .options = OPTIONS,
    .samples = true,
    .check = range_check,
    .run = run,
    .print = print,
};
