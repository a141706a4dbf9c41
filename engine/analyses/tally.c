#include "analyses/tally.h"

#include "analyses/printing.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/summary.h"

/* A generator is given up on if this many rows fail, or time out, before any succeeds. */
enum { HOPELESS_FAILURES = 100, HOPELESS_TIMEOUTS = 6 };

enum { MOST_REASONS = 10 };

typedef struct tally {
    summary *metrics;
    size_t rows, failed, timed_out;
    json_t *failures; /* the first row to fail for each reason, and how many did */
} tally;

static void count_reason(tally *tally, const table *table, const row_note *note)
{
    size_t index;
    json_t *failure;
    json_array_foreach(tally->failures, index, failure)
        if (g_str_equal(json_get_text(failure, "error", ""), note->failure)) {
            json_integer_set(json_object_get(failure, "count"), json_get_integer(failure, "count", 0) + 1);
            return;
        }
    if (json_array_size(tally->failures) == MOST_REASONS)
        return;
    failure = table_row_to_json(table, note->row);
    json_object_del(failure, "metrics");
    json_object_set_new(failure, "count", json_integer(1));
    json_array_append_new(tally->failures, failure);
}

static bool fail_as_hopeless(const tally *tally, const char *which, GError **error)
{
    const json_t *first = json_array_get(tally->failures, 0);
    g_autoptr(GString) where = g_string_new("");
    print_assignments(where, json_object_get(first, "parameters"));
    return fail(error, ERROR_INPUT, "%s %s samples failed. The first, with seed %ld%s%s: %s", which,
                count_text(tally->failed).text, json_get_integer(first, "seed", 0), where->len ? " and " : "",
                where->str, json_get_text(first, "error", ""));
}

static bool add_table(table *table, void *context, GError **error)
{
    tally *tally = context;
    for (guint i = 0; i < table->batch->metrics->len; i++)
        summary_add(&tally->metrics[i], table_metric(table, i), table->rows);
    for (guint i = 0; i < table->notes->len; i++) {
        const row_note *note = &g_array_index(table->notes, row_note, i);
        if (!note->failure)
            continue;
        count_reason(tally, table, note);
        tally->failed++;
        tally->timed_out += note->timed_out;
        bool none_succeeded = tally->failed == table->first_row + note->row + 1;
        if (none_succeeded && table->batch->about->rows == 0 &&
            (tally->failed == HOPELESS_FAILURES || tally->timed_out == HOPELESS_TIMEOUTS))
            return fail_as_hopeless(tally, "The run was stopped, because its first", error);
    }
    tally->rows += table->rows;
    return true;
}

json_t *tally_run(sampler *sampler, const subject *subject, batch *batch, GError **error)
{
    g_autofree summary *summaries = g_new0(summary, batch->metrics->len);
    json_auto_t *failures = json_array();
    tally tally = {.metrics = summaries, .failures = failures};
    if (!sampler->stream(sampler, subject, batch, TABLE_SHOWN, add_table, &tally, error))
        return NULL;
    if (tally.failed == tally.rows && !fail_as_hopeless(&tally, "All", error))
        return NULL;
    json_t *metrics = json_object();
    for (guint i = 0; i < batch->metrics->len; i++)
        json_object_set_new(metrics, batch_metric(batch, i)->name, summary_to_json(&summaries[i]));
    return json_pack("{s:I, s:I, s:o, s:O}", "samples", (json_int_t)tally.rows, "failed", (json_int_t)tally.failed,
                     "metrics", metrics, "failures", failures);
}

void tally_print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "%s samples", count_text((guint64)json_get_integer(result, "samples", 0)).text);
    if (json_get_integer(result, "failed", 0) > 0)
        g_string_append_printf(text, ", of which %s failed",
                               count_text((guint64)json_get_integer(result, "failed", 0)).text);
    g_string_append(text, "\n\n");
    print_table(text, json_object_get(result, "metrics"),
                (const char *const[]){"metric", "mean", "sd", "min", "max", "count", NULL});
    const json_t *failures = json_object_get(result, "failures");
    if (json_array_size(failures) == 0)
        return;
    g_string_append(text, "\nFailures, with the first seed of each:\n");
    print_table(text, failures, (const char *const[]){"count", "seed", "error", NULL});
}
