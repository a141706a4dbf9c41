/* find: seeds that meet a condition: the first ones, the best by a formula, or a varied set. */
#include "analyses/checking/pictures.h"
#include "analyses/export.h"
#include "analyses/printing.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/binomial.h"
#include "stats/filter.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FOUND = 10000,
    MOST_DRAWN = 60,
    USUAL_MOST_SAMPLES = 1000000,
    USUAL_COMPARED = 10000,
    HOPELESS_FAILURES = 100
};

/* A varied set is chosen from so many matches. */
enum { CANDIDATES_EACH = 100, FEWEST_CANDIDATES = 2000, MOST_CANDIDATES = 20000 };

static const option OPTIONS[] = {
    WHERE_OPTION,
    {"count", OPTION_INTEGER, "How many seeds to find.", "10", 1, MOST_FOUND},
    {"best", OPTION_TEXT, "Find those for which this formula is highest, such as 'longest_path' or '-density'.",
     .max = 2000},
    {"varied", OPTION_FLAG, "Find ones that are as unlike each other as can be, by their metrics."},
    {"samples", OPTION_INTEGER, "The most samples to try: 1,000,000, or 10,000 for the best.", NULL, 1, MAX_ROWS},
    SEEDS_OPTION,
    {"all_settings", OPTION_FLAG, "Give each sample random settings."},
    {"vary", OPTION_NAMES, "Held parameters to randomise as well.", .max = MAX_PARAMETERS},
    {"export", OPTION_FLAG, "Save the levels as a zip, as --out does."},
    FORMAT_OPTION,
    {NULL},
};

typedef struct match {
    size_t row;
    double score;
} match;

typedef struct finder {
    const study *study;
    batch *rows;
    batch *shown; /* it has the metrics of what is found, and no rows */
    filter filter;
    expression *formula;
    size_t count, enough; /* it stops at `enough` matches */
    size_t tried, matching, failed;
    GArray *matches, *metrics; /* the second has each match's, for a varied set */
    GHashTable *seen;          /* the seeds that matched, where they are listed and so may come twice */
    double worst_kept;
    gint64 next_report;
} finder;

static void finder_clear(finder *finder)
{
    g_clear_pointer(&finder->rows, batch_unref);
    g_clear_pointer(&finder->shown, batch_unref);
    filter_clear(&finder->filter);
    g_clear_pointer(&finder->formula, expression_free);
    g_clear_pointer(&finder->matches, g_array_unref);
    g_clear_pointer(&finder->metrics, g_array_unref);
    g_clear_pointer(&finder->seen, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finder, finder_clear)

static bool plan(finder *finder, GError **error)
{
    const study *study = finder->study;
    const study_source *source = study->sources[0];
    const char *best = json_get_text(study->options, "best", NULL);
    bool is_varied = json_get_flag(study->options, "varied");
    const json_t *where = json_object_get(study->options, "where");
    if (best && is_varied)
        return fail(error, ERROR_USAGE, "Choose \"best\" or \"varied\". For both, put a least value in \"where\".");
    settings chosen;
    parameter_set named;
    batch *rows = finder->rows = study_batch(study, source, &chosen, &named, error);
    if (!rows || (json_get_flag(study->options, "all_settings") &&
                  !settings_free_parameters(source->about, &named, json_object_get(study->options, "vary"),
                                            &rows->varied, error)))
        return false;
    finder->shown = batch_like(rows);
    /* Other metrics would slow the search, so only what is found gets them. */
    if (!is_varied)
        g_array_set_size(rows->metrics, 0);
    if (!filter_add_metrics(rows, where, error) || (best && !filter_add_metrics_of(rows, best, false, error)) ||
        !filter_from_json(&finder->filter, rows, where, error))
        return false;
    for (guint i = 0; i < rows->metrics->len; i++)
        batch_add_metric(finder->shown, g_array_index(rows->metrics, guint, i));
    finder->formula = best ? filter_parse(rows, best, false, NULL) : NULL;
    finder->count = (size_t)json_get_integer(study->options, "count", 1);
    finder->enough =
        best        ? G_MAXSIZE
        : is_varied ? MAX(finder->count, CLAMP(finder->count * CANDIDATES_EACH, FEWEST_CANDIDATES, MOST_CANDIDATES))
                    : finder->count;
    size_t usual = source->about->rows ?: best ? MAX(USUAL_COMPARED, 10 * finder->count) : USUAL_MOST_SAMPLES;
    batch_add_point(rows, chosen.values);
    study_take(study, source, rows, (size_t)json_get_integer(study->options, "samples", (gint64)usual));
    return true;
}

static bool validate(const study *study, GError **error)
{
    g_auto(finder) finder = {study};
    return plan(&finder, error);
}

static int best_first(const void *one, const void *other)
{
    const match *first = one;
    const match *second = other;
    return first->score != second->score ? (first->score < second->score) * 2 - 1 : (first->row > second->row) * 2 - 1;
}

static void keep_the_best(finder *finder)
{
    g_array_sort(finder->matches, best_first);
    if (finder->matches->len < finder->count)
        return;
    g_array_set_size(finder->matches, (guint)finder->count);
    finder->worst_kept = g_array_index(finder->matches, match, finder->count - 1).score;
}

static json_t *summarise(const finder *finder)
{
    json_t *seeds = json_array();
    for (guint i = 0; i < MIN(finder->matches->len, finder->count); i++) {
        typed_seed seed = batch_seed(finder->rows, g_array_index(finder->matches, match, i).row);
        json_array_append_new(seeds, seed_to_json(&seed));
    }
    return json_pack("{s:o, s:I, s:I, s:o, s:[]}", "seeds", seeds, "samples", (json_int_t)finder->tried, "matching",
                     (json_int_t)finder->matching, "rate", binomial_to_json(finder->matching, finder->tried), "found");
}

/* The rate so far says how many samples it will take, and so how long. */
static void report(finder *finder)
{
    sampler *sampler = finder->study->sampler;
    if (g_get_monotonic_time() < finder->next_report)
        return;
    finder->next_report = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 4;
    double needed = (double)finder->enough / (double)finder->matching * (double)finder->tried;
    sampler->expect(sampler, (size_t)fmin(needed, (double)finder->rows->rows));
    if (finder->formula)
        keep_the_best(finder);
    json_auto_t *partial = summarise(finder);
    sampler->report(sampler, partial);
}

static bool count_failures(finder *finder, const table *rows, size_t end, GError **error)
{
    for (guint i = 0; i < rows->notes->len; i++) {
        const row_note *note = &g_array_index(rows->notes, row_note, i);
        finder->failed += note->failure && note->row < end;
        if (note->failure && finder->failed == HOPELESS_FAILURES &&
            rows->first_row + note->row + 1 == HOPELESS_FAILURES && finder->matching == 0)
            return fail(error, ERROR_INPUT, "The first %d samples failed. The last: %s", HOPELESS_FAILURES,
                        note->failure);
    }
    return true;
}

/* It stops the run, with no error, once it has enough. */
static bool search(table *rows, void *context, GError **error)
{
    finder *finder = context;
    g_autofree bool *passes = filter_apply(&finder->filter, rows);
    g_autofree double *scores = finder->formula ? filter_evaluate(finder->formula, rows) : NULL;
    for (guint i = 0; i < rows->notes->len; i++)
        passes[g_array_index(rows->notes, row_note, i).row] &= !g_array_index(rows->notes, row_note, i).failure;
    size_t row = 0;
    for (; row < rows->rows && finder->matching < finder->enough; row++) {
        if (!passes[row] || (scores && isnan(scores[row])) ||
            (finder->seen &&
             !g_hash_table_add(finder->seen,
                               g_strdup(seed_text(batch_seed(finder->rows, rows->first_row + row)).spelling))))
            continue;
        finder->matching++;
        if (scores && scores[row] <= finder->worst_kept)
            continue;
        g_array_append_vals(finder->matches, &(match){rows->first_row + row, scores ? scores[row] : 0}, 1);
        for (guint i = 0; finder->metrics && i < rows->batch->metrics->len; i++)
            g_array_append_val(finder->metrics, table_metric(rows, i)[row]);
        if (scores && finder->matches->len > 2 * finder->count)
            keep_the_best(finder);
    }
    finder->tried += row;
    report(finder);
    return count_failures(finder, rows, row, error) && finder->matching < finder->enough;
}

static double distance(const finder *finder, const double *spreads, size_t one, size_t other)
{
    size_t width = finder->rows->metrics->len;
    double squares = 0;
    for (size_t i = 0; i < width; i++) {
        double gap = g_array_index(finder->metrics, double, one *width + i) -
                     g_array_index(finder->metrics, double, other *width + i);
        gap = batch_metric(finder->rows, i)->choices ? 2 * (gap != 0) : gap / spreads[i];
        squares += isfinite(gap) ? gap * gap : 0;
    }
    return squares;
}

/* Each next one is the furthest from all before it, with every metric scaled to its spread (Gonzalez, 1985). */
static void keep_the_most_varied(finder *finder)
{
    size_t width = finder->rows->metrics->len;
    size_t count = finder->matches->len;
    g_autofree double *spreads = g_new0(double, width + 1);
    for (size_t i = 0; i < width; i++) {
        summary all = {0};
        for (size_t each = 0; each < count; each++)
            summary_add(&all, &g_array_index(finder->metrics, double, each *width + i), 1);
        spreads[i] = batch_metric(finder->rows, i)->is_volatile ? NAN : summary_deviation(&all);
    }
    g_autofree double *nearest = g_new0(double, count + 1);
    g_autoptr(GArray) all = g_steal_pointer(&finder->matches);
    finder->matches = g_array_new(false, false, sizeof(match));
    for (size_t chosen = 0, next = 0; finder->matches->len < MIN(finder->count, count); chosen = next) {
        g_array_append_val(finder->matches, g_array_index(all, match, chosen));
        nearest[chosen] = -1;
        for (size_t each = 0; each < count; each++) {
            if (nearest[each] >= 0)
                nearest[each] =
                    fmin(finder->matches->len == 1 ? INFINITY : nearest[each], distance(finder, spreads, each, chosen));
            next = each == 0 || nearest[each] > nearest[next] ? each : next;
        }
    }
}

static void remark_on_search(const finder *finder)
{
    const study *study = finder->study;
    g_autofree char *most = rate_text(binomial_most_given_none(finder->tried));
    double needed = (double)finder->count / (double)finder->matching * (double)finder->tried;
    if (finder->failed > 0)
        study_remark(study, "%s of %s samples failed, and were left out.", count_text(finder->failed).text,
                     count_text(finder->tried).text);
    if (finder->matching >= finder->count || finder->rows->about->rows > 0)
        return;
    if (finder->matching == 0)
        study_remark(study, "None of %s samples matches, so fewer than %s do, at 95%% confidence.",
                     count_text(finder->tried).text, most);
    else
        study_remark(
            study, "Only %s of %s samples match. Finding %s would take about %s (the option \"samples\" allows more).",
            count_text(finder->matching).text, count_text(finder->tried).text, count_text(finder->count).text,
            count_text((guint64)needed).text);
}

/* A seed is worth having only if it gives its sample again. A time never comes out the same. */
static bool match_again(const finder *finder, table *found, GError **error)
{
    for (guint i = 0; i < found->batch->metrics->len; i++)
        if (batch_metric(found->batch, i)->is_volatile)
            return true;
    /* Its columns are not the search's. */
    const json_t *options = finder->study->options;
    g_auto(filter) conditions = {0};
    if (!filter_from_json(&conditions, found->batch, json_object_get(options, "where"), error))
        return false;
    g_autoptr(expression) formula =
        finder->formula ? filter_parse(found->batch, json_get_text(options, "best", ""), false, NULL) : NULL;
    g_autofree bool *passes = filter_apply(&conditions, found);
    g_autofree double *scores = formula ? filter_evaluate(formula, found) : NULL;
    for (size_t row = 0; row < found->rows; row++)
        if (!passes[row] || (scores && scores[row] != g_array_index(finder->matches, match, row).score))
            return fail(error, ERROR_INPUT,
                        "Seed %s matched, and came out otherwise when it was made again. Seeds are of no use until all "
                        "of the generator's randomness comes from the sample's seed.",
                        seed_text(batch_seed(found->batch, row)).spelling);
    return true;
}

static bool add_found(const finder *finder, json_t *result, GError **error)
{
    const study *study = finder->study;
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
    for (guint i = 0; i < finder->matches->len; i++)
        g_array_append_val(chosen, g_array_index(finder->matches, match, i).row);
    g_autoptr(batch) rows = batch_select(finder->rows, chosen);
    g_array_set_size(rows->metrics, 0);
    g_array_append_vals(rows->metrics, finder->shown->metrics->data, finder->shown->metrics->len);
    g_autoptr(table) found = sampler_measure(study->sampler, study->sources[0], rows, TABLE_SHOWN, error);
    g_array_set_size(chosen, MIN(chosen->len, MOST_DRAWN));
    g_autoptr(batch) first = batch_select(finder->rows, chosen);
    g_autoptr(table) drawn = found && match_again(finder, found, error)
                                 ? sampler_measure(study->sampler, study->sources[0], first, TABLE_DRAWN, error)
                                 : NULL;
    for (size_t row = 0; drawn && row < rows->rows; row++) {
        json_t *sample = table_row_to_json(found, row);
        json_object_set(sample, "picture",
                        row < drawn->rows && table_note(drawn, row) ? table_note(drawn, row)->picture : NULL);
        json_object_set_new(sample, finder->formula ? "score" : NULL,
                            json_measure(g_array_index(finder->matches, match, row).score));
        json_array_append_new(json_object_get(result, "found"), sample);
    }
    bool exports = drawn && json_get_flag(study->options, "export");
    json_auto_t *saved = exports ? export_rows(study, rows, error) : NULL;
    json_copy_member(result, saved, "file");
    return drawn && (saved || !exports);
}

static json_t *run(const study *study, GError **error)
{
    g_auto(finder) finder = {study, .matches = g_array_new(false, false, sizeof(match)), .worst_kept = -INFINITY};
    finder.metrics = json_get_flag(study->options, "varied") ? g_array_new(false, false, sizeof(double)) : NULL;
    if (!plan(&finder, error))
        return NULL;
    if (json_array_size(json_object_get(study->options, "seeds")) > 1 && !json_get_flag(study->options, "all_settings"))
        finder.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    study->sampler->expect(study->sampler, finder.rows->rows);
    if (!study->sampler->stream(study->sampler, study->sources[0], finder.rows, TABLE_WORKING, search, &finder,
                                error) &&
        finder.matching < finder.enough)
        return NULL;
    if (finder.formula)
        keep_the_best(&finder);
    if (finder.metrics)
        keep_the_most_varied(&finder);
    remark_on_search(&finder);
    study->sampler->expect(study->sampler, finder.tried + finder.matches->len);
    json_auto_t *result = summarise(&finder);
    return finder.matches->len == 0 || add_found(&finder, result, error) ? json_incref(result) : NULL;
}

static void print(const json_t *result, GString *text)
{
    const json_t *found = json_object_get(result, "found");
    json_auto_t *lines = json_array();
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *sample = json_array_get(found, i);
        json_t *line = json_pack("{s:s}", json_object_get(sample, "name") ? "name" : "seed",
                                 json_get_text(sample, "name", seed_text(seed_get(sample, "seed")).spelling));
        json_copy_member(line, sample, "score");
        if (!json_equal(json_object_get(json_array_get(found, 0), "parameters"),
                        json_object_get(json_array_get(found, json_array_size(found) - 1), "parameters")))
            json_object_update(line, json_object_get(sample, "parameters"));
        json_object_update(line, json_object_get(sample, "metrics"));
        json_array_append_new(lines, line);
    }
    const char *key;
    json_t *unused;
    json_object_foreach(json_array_get(lines, 0), key, unused)
        g_ptr_array_add(keys, (char *)key);
    g_ptr_array_add(keys, NULL);
    g_string_append_printf(text, "Found %s in %s samples.\n", count_text(json_array_size(found)).text,
                           count_text((guint64)json_get_integer(result, "samples", 0)).text);
    if (json_array_size(found) == 0)
        return;
    print_table(g_string_append_c(text, '\n'), lines, (const char *const *)keys->pdata);
    picture_print(json_object_get(json_array_get(found, 0), "picture"), "", g_string_append(text, "\nThe first:\n"));
}

const analysis FIND_ANALYSIS = {
    .name = "find",
    .summary = "Find seeds that meet a condition: the first ones, the best, or a varied set.",
    .reading = "These seeds give these levels for as long as the generator and its settings stay as they are.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .makes_file = true,
    .check = validate,
    .run = run,
    .print = print,
};
