/* diff: the same seeds through two versions or settings of a generator. */
#include "analyses/checking/baseline.h"
#include "analyses/checking/diff_report.h"
#include "analyses/checking/stages.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"

#include <math.h>

enum { USUAL_SAMPLES = 1000, ROWS_AT_ONCE = 1 << 17, MOST_LISTED = 1000 };

static const option OPTIONS[] = {
    {"samples", OPTION_INTEGER, "How many seeds to try: 1,000, or every row of a baseline.", NULL, 1, MAX_ROWS},
    SEEDS_OPTION,
    {"against", OPTION_ASSIGNMENTS, "Sets a parameter of the new version only. With one source, that is what differs."},
    {"each", OPTION_LIST, "What differs for the old version and the new: [{set, stage, solid, ...}].", .max = 2},
    {NULL},
};

static bool has_baseline(const study *study)
{
    return g_str_equal(json_get_text(study->sources[0]->about->json, "content", ""), "table");
}

/* A baseline has only the new source, as both. */
static study both_sides(const study *given)
{
    study both = *given;
    both.sources[NEW] = given->sources[given->source_count - 1];
    both.sources[OLD] = has_baseline(given) ? both.sources[NEW] : given->sources[0];
    both.source_count = 2;
    return both;
}

static bool plan(diff *diff, const study *given, GError **error)
{
    diff->study = both_sides(given);
    if (given->source_count == 1 && !json_object_get(given->options, "against"))
        return fail(error, ERROR_USAGE, "diff needs an old source and a new one, or one source and \"against\".");
    for (int side = OLD; side <= NEW; side++)
        if (description_find_metric(diff->study.sources[side]->about, "hash", NULL) < 0)
            return fail(error, ERROR_INPUT, "%s has no content to compare. Only the first source may be a table.",
                        diff->study.sources[side]->name);
    if (has_baseline(given) && json_object_get(given->options, "seeds"))
        return fail(error, ERROR_USAGE, "A baseline has its own seeds, so leave \"seeds\" out.");
    size_t levels = diff->study.sources[OLD]->about->rows;
    if (levels != diff->study.sources[NEW]->about->rows || (levels > 0 && has_baseline(given)))
        return fail(
            error, ERROR_INPUT,
            "diff pairs samples by their seeds, or two equally many levels in order. For others, use `compare`.");
    bool names_metrics = json_object_get(given->options, "metrics") != NULL;
    diff->metrics = names_metrics ? range_metrics(&diff->study, error) : range_metrics(&diff->study, NULL) ?: json_array();
    for (int side = OLD; diff->metrics && side <= NEW; side++) {
        json_auto_t *names = json_pack("[s]", "hash");
        if (levels == 0 && !has_baseline(given))
            json_array_append_new(names, json_string("seconds"));
        json_array_extend(names, diff->metrics);
        diff->rules[side] = range_batch(&diff->study, (size_t)side, names, USUAL_SAMPLES, error);
        if (!diff->rules[side])
            return false;
    }
    return diff->metrics != NULL;
}

static void diff_clear(diff *diff)
{
    json_decref(diff->metrics);
    for (int side = OLD; side <= NEW; side++) {
        g_clear_pointer(&diff->rules[side], batch_unref);
        g_clear_pointer(&diff->listed[side], batch_unref);
    }
    g_free(diff->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(diff, diff_clear)

static bool validate(const study *study, GError **error)
{
    g_auto(diff) diff = {0};
    return plan(&diff, study, error);
}

static bool has_changed(const table *old, const table *new, size_t row)
{
    double before = table_metric(old, 0)[row];
    double after = table_metric(new, 0)[row];
    return before != after && !(isnan(before) && isnan(after));
}

static void list_row(batch *listed, const table *rows, size_t row)
{
    settings chosen;
    for (size_t i = 0; i < listed->about->parameter_count; i++)
        batch_expand(rows->batch, COLUMN_FIRST_PARAMETER + i, row, 1, &chosen.values[i]);
    batch_add_row(listed, batch_seed(rows->batch, row), chosen.values);
}

static void compare_rows(diff *diff, table *const *sides)
{
    size_t rows = sides[NEW]->rows;
    for (size_t row = 0; row < rows; row++) {
        bool was_failing = isnan(table_metric(sides[OLD], 0)[row]);
        bool is_failing = isnan(table_metric(sides[NEW], 0)[row]);
        diff->newly_failing += is_failing && !was_failing;
        diff->no_longer_failing += was_failing && !is_failing;
        diff->both_failing += was_failing && is_failing;
        if (!has_changed(sides[OLD], sides[NEW], row) || diff->changed++ >= MOST_LISTED)
            continue;
        list_row(diff->listed[OLD], sides[OLD], row);
        list_row(diff->listed[NEW], sides[NEW], row);
    }
    for (guint i = 1; i < diff->rules[NEW]->metrics->len; i++)
        for (size_t row = 0; row < rows; row++) {
            const char *old_text = table_category(sides[OLD], i, row);
            const char *new_text = table_category(sides[NEW], i, row);
            double values[] = {table_metric(sides[OLD], i)[row], table_metric(sides[NEW], i)[row]};
            paired_change *change = &diff->changes[i];
            if (isnan(values[OLD]) || isnan(values[NEW]))
                continue;
            change->changed += old_text && new_text ? !g_str_equal(old_text, new_text) : values[OLD] != values[NEW];
            summary_add(&change->sides[OLD], &values[OLD], 1);
            summary_add(&change->sides[NEW], &values[NEW], 1);
            summary_add(&change->differences, &(double){values[NEW] - values[OLD]}, 1);
        }
    diff->samples += rows;
}

static table *measure(diff *diff, int side, batch *rows, GError **error)
{
    return sampler_measure(diff->study.sampler, diff->study.sources[side], rows, TABLE_WORKING, error);
}

static bool compare_sources(diff *diff, GError **error)
{
    size_t total = MIN(diff->rules[OLD]->rows, diff->rules[NEW]->rows);
    diff->study.sampler->expect(diff->study.sampler, 2 * total);
    while (diff->samples < total) {
        g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
        for (size_t row = diff->samples;
             row < MIN(total, diff->samples + ROWS_AT_ONCE / (1 + diff->rules[NEW]->about->parameter_count / 16));
             row++)
            g_array_append_val(chosen, row);
        g_autoptr(batch) old_rows = batch_select(diff->rules[OLD], chosen);
        g_autoptr(batch) new_rows = batch_select(diff->rules[NEW], chosen);
        g_autoptr(table) old = measure(diff, OLD, old_rows, error);
        g_autoptr(table) new = old ? measure(diff, NEW, new_rows, error) : NULL;
        if (!new)
            return false;
        compare_rows(diff, (table *[]){old, new});
    }
    return true;
}

static table *table_of_baseline(const baseline *old, batch *rows, size_t first)
{
    table *read = table_new(rows, 0, rows->rows);
    for (guint i = 0; i < rows->metrics->len; i++) {
        int column = batch_metric(rows, i)->choices ? -1 : baseline_column(old, batch_metric(rows, i)->name);
        for (size_t row = 0; row < rows->rows; row++)
            if (!text_to_number(baseline_cell(old, first + row, column), &table_metric(read, i)[row]))
                table_metric(read, i)[row] = NAN;
    }
    return read;
}

static bool compare_with_baseline(diff *diff, const baseline *old, GError **error)
{
    const batch *rule = diff->rules[NEW];
    settings usual;
    for (size_t i = 0; i < rule->about->parameter_count; i++)
        usual.values[i] = g_array_index(rule->points, double, i);
    parameter_set varied = baseline_varied(old, diff->study.sampler, rule->about, &usual);
    size_t total = MIN(json_array_size(old->rows), (size_t)json_get_integer(diff->study.options, "samples", MAX_ROWS));
    diff->study.sampler->expect(diff->study.sampler, total);
    while (diff->samples < total) {
        g_autoptr(batch) rows = batch_like(rule);
        for (size_t row = diff->samples; row < MIN(total, diff->samples + ROWS_AT_ONCE); row++)
            if (!baseline_add_row(old, row, &usual, &varied, rows, error))
                return false;
        g_autoptr(table) before = table_of_baseline(old, rows, diff->samples);
        g_autoptr(table) after = measure(diff, NEW, rows, error);
        if (!after)
            return false;
        compare_rows(diff, (table *[]){before, after});
    }
    return true;
}

static table *measure_stage(diff *diff, int side, const char *stage, GError **error)
{
    const study_source *staged = stage_open(diff->study.sampler, diff->study.sources[side], stage, error);
    g_autoptr(batch) rows = staged ? stage_rows(diff->listed[side], staged) : NULL;
    if (rows)
        g_array_set_size(rows->metrics, 1);
    return rows ? sampler_measure(diff->study.sampler, staged, rows, TABLE_WORKING, error) : NULL;
}

static bool has_stage(const study_source *source, const json_t *stage)
{
    for (size_t i = 0; i < json_array_size(stages_of(source)); i++)
        if (json_is_string(stage) && json_equal(json_array_get(stages_of(source), i), stage))
            return true;
    return false;
}

/* For each listed seed, the first of the stages that both have at which it differs. It is empty if they share none. */
static json_t *find_stages(diff *diff, GError **error)
{
    json_auto_t *firsts = json_array();
    const json_t *stages = diff->changed > 0 ? stages_of(diff->study.sources[NEW]) : NULL;
    for (size_t i = json_array_size(stages); i-- > 0;) {
        json_t *stage = json_array_get(stages, i);
        if (!has_stage(diff->study.sources[OLD], stage))
            continue;
        g_autoptr(table) old = measure_stage(diff, OLD, json_string_value(stage), error);
        g_autoptr(table) new = old ? measure_stage(diff, NEW, json_string_value(stage), error) : NULL;
        if (!new)
            return NULL;
        while (json_array_size(firsts) < new->rows)
            json_array_append_new(firsts, json_string(LAST_STAGE));
        for (size_t row = 0; row < new->rows; row++)
            if (has_changed(old, new, row))
                json_array_set(firsts, row, stage);
    }
    return json_incref(firsts);
}

static json_t *run(const study *study, GError **error)
{
    g_auto(diff) diff = {0};
    if (!plan(&diff, study, error))
        return NULL;
    diff.changes = g_new0(paired_change, diff.rules[NEW]->metrics->len);
    diff.has_baseline = has_baseline(study);
    for (int side = OLD; side <= NEW; side++)
        diff.listed[side] = batch_like(diff.rules[side]);
    baseline old = {0};
    bool is_compared = diff.has_baseline ? baseline_open(&old, study->sampler, study->sources[0], error) &&
                                               compare_with_baseline(&diff, &old, error)
                                         : compare_sources(&diff, error);
    baseline_clear(&old);
    if (is_compared && diff.both_failing == diff.samples)
        return fail_null(error, ERROR_INPUT,
                         "Every sample fails in both versions, so nothing was compared. `generate` says why.");
    json_auto_t *stages = !is_compared ? NULL : diff.has_baseline ? json_array() : find_stages(&diff, error);
    return stages ? diff_report(&diff, stages, error) : NULL;
}

const analysis DIFF_ANALYSIS = {
    .name = "diff",
    .summary = "Run the same seeds through an old version and a new one, and show which changed.",
    .reading = "A seed has changed if its content differs at all, and each metric's change is the mean over the pairs, "
               "with its 95% interval.",
    .min_sources = 1,
    .max_sources = 2,
    .options = OPTIONS,
    .samples = true,
    .check = validate,
    .run = run,
    .print = diff_print,
};
