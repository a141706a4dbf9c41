#include "analyses/range_summary.h"

#include "analyses/command_text.h"
#include "analyses/metric_report.h"
#include "analyses/printing.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/filter.h"

/* A generator is given up on if this many rows fail, or time out, before any succeeds. */
enum { HOPELESS_FAILURES = 100, HOPELESS_TIMEOUTS = 6 };

enum { MOST_REASONS = 10 };

typedef struct range_summary {
    metric_report *metrics;
    const filter *filter;
    size_t rows, matching, failed, timed_out;
    size_t unlisted;  /* rows that failed for a reason past the first few */
    json_t *failures; /* the first row to fail for each reason, and how many did */
} range_summary;

static void count_reason(range_summary *totals, const table *table, const row_note *note)
{
    size_t index;
    json_t *failure;
    json_array_foreach(totals->failures, index, failure)
        if (g_str_equal(json_get_text(failure, "error", ""), note->failure)) {
            json_integer_set(json_object_get(failure, "count"), json_get_integer(failure, "count", 0) + 1);
            return;
        }
    if (json_array_size(totals->failures) == MOST_REASONS) {
        totals->unlisted++;
        return;
    }
    failure = table_row_to_json(table, note->row);
    json_object_del(failure, "metrics");
    settings chosen;
    settings_from_json(table->batch->about, json_object_get(failure, "parameters"), &chosen, NULL, NULL);
    json_object_set_new(failure, "changed", settings_changed(table->batch->about, chosen.values));
    json_object_set_new(failure, "count", json_integer(1));
    json_array_append_new(totals->failures, failure);
}

static bool fail_as_hopeless(const range_summary *totals, const char *which, GError **error)
{
    const json_t *first = json_array_get(totals->failures, 0);
    g_autoptr(GString) where = g_string_new("");
    print_assignments(where, json_object_get(first, "parameters"));
    return fail(error, ERROR_INPUT, "%s %s samples failed. The first, with seed %s%s%s: %s", which,
                count_text(totals->failed).text, seed_text(seed_get(first, "seed")).spelling, where->len ? " and " : "",
                where->str, json_get_text(first, "error", ""));
}

bool range_summary_is_hopeless(size_t rows, size_t failed, size_t timed_out)
{
    return failed == rows && (failed >= HOPELESS_FAILURES || timed_out >= HOPELESS_TIMEOUTS);
}

static bool add_table(table *table, void *context, GError **error)
{
    range_summary *totals = context;
    g_autofree bool *passes = filter_is_empty(totals->filter) ? NULL : filter_apply(totals->filter, table);
    metric_report_add(totals->metrics, table, 0, table->rows, passes);
    for (size_t row = 0; passes && row < table->rows; row++)
        totals->matching += passes[row];
    for (guint i = 0; i < table->notes->len; i++) {
        const row_note *note = &g_array_index(table->notes, row_note, i);
        if (!note->failure)
            continue;
        count_reason(totals, table, note);
        totals->failed++;
        totals->timed_out += note->timed_out;
        if (table->batch->about->rows == 0 &&
            range_summary_is_hopeless(table->first_row + note->row + 1, totals->failed, totals->timed_out))
            return fail_as_hopeless(totals, "The run was stopped, because its first", error);
    }
    totals->rows += table->rows;
    return true;
}

void range_summary_remark_on_failures(sampler *sampler, size_t failed, size_t rows)
{
    if (failed > 0)
        sampler_remark(sampler, "%s of %s samples failed, and the figures leave them out.", count_text(failed).text,
                       count_text(rows).text);
}

static json_t *summarise(sampler *sampler, const study_source *source, batch *batch, const table *measured,
                         GError **error)
{
    g_autoptr(metric_report) metrics = metric_report_new(batch, batch->rows, 1);
    json_auto_t *failures = json_array();
    g_auto(filter) filter = {0};
    range_summary totals = {metrics, &filter, .failures = failures};
    if (!filter_from_json(&filter, batch, NULL, error) ||
        !(measured ? sampler->show_measured(sampler, source, measured, add_table, &totals, error)
                   : sampler->stream(sampler, source, batch, TABLE_SHOWN, add_table, &totals, error)))
        return NULL;
    if (totals.failed == totals.rows && !fail_as_hopeless(&totals, "All", error))
        return NULL;
    range_summary_remark_on_failures(sampler, totals.failed, totals.rows);
    if (totals.unlisted > 0)
        sampler_remark(
            sampler,
            "Only the first %d reasons for failing are listed. %s more rows failed for others, which the CSV gives.",
            MOST_REASONS, count_text(totals.unlisted).text);
    if (batch->where)
        sampler_remark(sampler, "The figures are of the %s of %s samples that meet the conditions.",
                       count_text(totals.matching).text, count_text(totals.rows).text);
    return json_pack("{s:I, s:o*, s:I, s:o, s:O}", "samples", (json_int_t)totals.rows, "matching",
                     batch->where ? json_integer((json_int_t)totals.matching) : NULL, "failed",
                     (json_int_t)totals.failed, "metrics", metric_report_finish(metrics, sampler, ""), "failures",
                     failures);
}

json_t *range_summary_run(sampler *sampler, const study_source *source, batch *batch, GError **error)
{
    return summarise(sampler, source, batch, NULL, error);
}

json_t *range_summary_of(sampler *sampler, const study_source *source, const table *rows, GError **error)
{
    return summarise(sampler, source, rows->batch, rows, error);
}

void range_summary_print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "%s samples", count_text((guint64)json_get_integer(result, "samples", 0)).text);
    if (json_get_integer(result, "failed", 0) > 0)
        g_string_append_printf(text, ", of which %s failed",
                               count_text((guint64)json_get_integer(result, "failed", 0)).text);
    g_string_append(text, "\n\n");
    metric_report_print(json_object_get(result, "metrics"), text);
    const json_t *failures = json_object_get(result, "failures");
    if (json_array_size(failures) == 0)
        return;
    json_auto_t *lines = json_deep_copy(failures);
    bool has_settings = false;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        g_autoptr(GString) settings = g_string_new("");
        const char *name;
        json_t *value;
        json_object_foreach(json_object_get(json_array_get(lines, i), "changed"), name, value)
            command_text_add_option(settings, "set", name, value);
        has_settings |= settings->len > 0;
        json_object_set_new(json_array_get(lines, i), "settings", json_string(g_strchug(settings->str)));
    }
    g_string_append(text, "\nFailures, with the first seed of each:\n");
    print_table(text, lines, (const char *const[]){"count", "seed", "error", has_settings ? "settings" : NULL, NULL});
}
