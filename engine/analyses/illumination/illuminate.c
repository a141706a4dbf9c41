/* Illumination: rounds of a search for unreached cells, shown afterwards as one table. The rounds' sizes follow from
 * the samples made so far, so a seed gives the same rows with any number of workers. */
#include "analyses/era.h"
#include "analyses/illumination/coverage.h"
#include "analyses/range_summary.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/filter.h"
#include "stats/plot.h"

enum { SMALLEST_ROUND = 16, ROUND_DIVISOR = 32, ROUNDS_A_REPORT = 3 };

/* Every row's settings are kept, as they follow from no rule. */
enum { MOST_SETTINGS = 6000000 };

static const option ILLUMINATE_OPTIONS[] = {
    {"samples", OPTION_INTEGER, "How many samples to take.", "5000", 1, MOST_LISTED_SEEDS},
    {"vary", OPTION_NAMES, "Held parameters to search as well.", .max = MAX_PARAMETERS},
    WHERE_OPTION,
    {NULL},
};

static batch *plan_search(const study *study, GError **error)
{
    g_autoptr(batch) plan = rera_plan(study, error);
    if (!plan)
        return NULL;
    if (plan->metrics->len < 2)
        return fail_null(error, ERROR_USAGE, "Illuminating needs two different metrics. Name them with \"metrics\".");
    for (size_t axis = 0; axis < 2; axis++)
        if (batch_metric(plan, axis)->is_volatile)
            return fail_null(error, ERROR_USAGE, "%s differs each time that a sample is made, so it cannot be an axis.",
                             batch_metric(plan, axis)->name);
    size_t parameters = plan->about->parameter_count;
    if (plan->rows * parameters > MOST_SETTINGS)
        return fail_null(error, ERROR_USAGE, "With %s parameters, \"samples\" can be at most %s.",
                         count_text(parameters).text, count_text(MOST_SETTINGS / parameters).text);
    return g_steal_pointer(&plan);
}

static bool check(const study *study, GError **error)
{
    g_autoptr(batch) plan = plan_search(study, error);
    return plan != NULL;
}

/* The job has no table until the search ends, so watchers are sent a plot of the rounds so far. */
static void report_rounds(sampler *sampler, batch *plan, const GPtrArray *rounds)
{
    json_auto_t *spec = json_pack("{s:s, s:s, s:s, s:i, s:i}", "x", batch_metric(plan, 0)->name, "y",
                                  batch_metric(plan, 1)->name, "shape", "hexagon", "x_bins", 40, "y_bins", 40);
    g_autoptr(plot) so_far = plot_new(plan, spec, NULL);
    if (!so_far)
        return;
    do
        for (guint i = 0; i < rounds->len; i++)
            plot_add(rounds->pdata[i], so_far, NULL);
    while (plot_refit(so_far, false));
    json_auto_t *partial = json_pack("{s:o}", "plot", plot_to_json(so_far));
    sampler->report(sampler, partial);
}

/* All the rows, in the order in which they were made. */
static table *search_rounds(const study *study, batch *plan, coverage *search, GError **error)
{
    g_auto(filter) filter = {0};
    if (!filter_from_json(&filter, plan, NULL, error))
        return NULL;
    g_autoptr(batch) all = batch_like(plan);
    all->where = json_incref(plan->where);
    g_autoptr(GPtrArray) rounds = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    size_t failed = 0;
    size_t timed_out = 0;
    while (all->rows < plan->rows && !range_summary_is_hopeless(all->rows, failed, timed_out)) {
        size_t size = MIN(MAX(all->rows / ROUND_DIVISOR, (size_t)SMALLEST_ROUND), plan->rows - all->rows);
        g_autoptr(batch) proposed = coverage_propose(search, size);
        table *round = sampler_measure(study->sampler, study->sources[0], proposed, TABLE_PART, error);
        if (!round)
            return NULL;
        g_ptr_array_add(rounds, round);
        g_autofree bool *passes = filter_apply(&filter, round);
        coverage_learn(search, round, passes);
        for (guint i = 0; i < round->notes->len; i++) {
            failed += g_array_index(round->notes, row_note, i).failure != NULL;
            timed_out += g_array_index(round->notes, row_note, i).timed_out;
        }
        round->first_row = all->rows;
        batch_unref(round->batch);
        round->batch = batch_ref(all);
        for (size_t row = 0; row < size; row++)
            batch_add_row(all, batch_seed(proposed, row),
                          &g_array_index(proposed->points, double, (row * plan->about->parameter_count)));
        if (rounds->len % ROUNDS_A_REPORT == 1)
            report_rounds(study->sampler, plan, rounds);
    }
    table *whole = table_new(all, 0, all->rows);
    for (guint i = 0; i < rounds->len; i++)
        table_copy_rows(whole, rounds->pdata[i]);
    return whole;
}

static json_t *run(const study *study, GError **error)
{
    g_autoptr(batch) plan = plan_search(study, error);
    if (!plan)
        return NULL;
    study->sampler->expect(study->sampler, plan->rows);
    g_autoptr(coverage) search = coverage_new(plan);
    g_autoptr(table) rows = search_rounds(study, plan, search, error);
    json_t *result = rows ? range_summary_of(study->sampler, study->sources[0], rows, error) : NULL;
    if (!result)
        return NULL;
    const elites *archive = coverage_archive(search);
    json_object_set_new(result, "cells", json_integer(archive ? archive->filled : 0));
    study_remark(study, "The search chose these samples, so counts, colours and means are not frequencies: they show "
                        "what the generator can make, not how often it does.");
    return result;
}

static void print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "Cells reached, of %d × %d between the extremes found: %s, in ", COVERAGE_SIDE,
                           COVERAGE_SIDE, count_text((guint64)json_get_integer(result, "cells", 0)).text);
    range_summary_print(result, text);
}

const analysis ILLUMINATE_ANALYSIS = {
    .name = "illuminate",
    .summary = "Search a generator's settings and seeds for every pair of values that two metrics can take.",
    .reading = "A filled cell is one that some setting and seed reached. Its colours are not frequencies: the search "
               "goes where samples are rare.",
    .min_sources = 1,
    .max_sources = 1,
    .options = ILLUMINATE_OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
