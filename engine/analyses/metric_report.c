#include "analyses/metric_report.h"

#include "analyses/printing.h"
#include "base/text.h"
#include "stats/distribution.h"

/* Rows that lack a value are seldom like the rest, so the figures get a remark once this share of them do. */
static const double NOTABLE_UNDEFINED_SHARE = 0.05;

struct metric_report {
    GPtrArray *distributions;
    size_t succeeded;
};

metric_report *metric_report_new(const batch *batch, size_t rows, size_t reports)
{
    metric_report *report = g_new0(metric_report, 1);
    report->distributions = g_ptr_array_new_with_free_func((GDestroyNotify)distribution_free);
    for (guint i = 0; i < batch->metrics->len; i++)
        g_ptr_array_add(report->distributions,
                        distribution_new(batch_metric(batch, i), rows, reports * batch->metrics->len));
    return report;
}

void metric_report_add(metric_report *report, table *table, size_t first, size_t count, const bool *passes)
{
    g_autofree double *chosen = passes ? g_new(double, count + 1) : NULL;
    size_t kept = count;
    for (guint i = 0; i < report->distributions->len; i++) {
        const double *values = table_metric(table, i) + first;
        if (passes) {
            kept = 0;
            for (size_t row = 0; row < count; row++) {
                chosen[kept] = values[row];
                kept += passes[first + row];
            }
        }
        distribution_add(report->distributions->pdata[i], passes ? chosen : values, kept);
    }
    report->succeeded += kept;
    for (guint i = 0; i < table->notes->len; i++) {
        const row_note *note = &g_array_index(table->notes, row_note, i);
        if (note->row < first || note->row >= first + count || (passes && !passes[note->row]))
            continue;
        report->succeeded -= note->failure != NULL;
        for (guint j = 0; note->categories && j < report->distributions->len; j++)
            if (json_object_get(note->categories, batch_metric(table->batch, j)->name) &&
                table_category(table, j, note->row))
                distribution_name_unlisted(report->distributions->pdata[j], table_category(table, j, note->row));
    }
}

static size_t defined_in(const metric_report *report, guint index)
{
    return ((const distribution *)report->distributions->pdata[index])->summary.count;
}

static char *list_names(const json_t *names)
{
    GString *list = g_string_new("");
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (i > 0)
            g_string_append(list, i + 1 < json_array_size(names) ? ", " : " and ");
        g_string_append(list, json_string_value(json_array_get(names, i)));
    }
    return g_string_free(list, false);
}

/* Metrics that are undefined as often as each other, usually for one reason, share a sentence. */
static void remark_on_undefined(const metric_report *report, sampler *sampler, const char *where)
{
    guint count = report->distributions->len;
    g_autofree bool *is_named = g_new0(bool, count + 1);
    for (guint first = 0; first < count; first++) {
        size_t defined = defined_in(report, first);
        if (is_named[first] || (double)defined >= (1 - NOTABLE_UNDEFINED_SHARE) * (double)report->succeeded)
            continue;
        json_auto_t *names = json_array();
        for (guint i = first; i < count; i++)
            if (defined_in(report, i) == defined) {
                is_named[i] = true;
                json_array_append_new(names,
                                      json_string(((distribution *)report->distributions->pdata[i])->metric->name));
            }
        bool is_one = json_array_size(names) == 1;
        g_autofree char *list = list_names(names);
        if (defined == 0)
            sampler_remark(sampler, "%s %s undefined in every sample%s.", list, is_one ? "is" : "are", where);
        else
            sampler_remark(sampler, "%s %s undefined in %s of %s samples%s, so %s figures describe only the other %s.",
                           list, is_one ? "is" : "are", count_text(report->succeeded - defined).text,
                           count_text(report->succeeded).text, where, is_one ? "its" : "their",
                           count_text(defined).text);
    }
}

json_t *metric_report_finish(const metric_report *report, sampler *sampler, const char *where)
{
    json_t *metrics = json_object();
    size_t smallest_subsample = G_MAXSIZE;
    for (guint i = 0; i < report->distributions->len; i++) {
        const distribution *each = report->distributions->pdata[i];
        json_object_set_new(metrics, each->metric->name, distribution_to_json(each));
        if (!distribution_is_exact(each))
            smallest_subsample = MIN(smallest_subsample, each->sample.capacity / 2);
    }
    remark_on_undefined(report, sampler, where);
    if (smallest_subsample < G_MAXSIZE)
        sampler_remark(sampler, "The median, p05 and p95 are approximate: they come from a random %s rows or more.",
                       count_text(smallest_subsample).text);
    return metrics;
}

void metric_report_print(const json_t *metrics, GString *text)
{
    json_auto_t *numbers = json_object();
    g_autoptr(GString) categories = g_string_new("");
    const char *name;
    json_t *figures;
    json_object_foreach((json_t *)metrics, name, figures) {
        if (!json_object_get(figures, "counts")) {
            json_object_set(numbers, name, figures);
            continue;
        }
        g_string_append_printf(categories, "Rows by %s: ", name);
        print_assignments(categories, json_object_get(figures, "counts"));
        g_string_append_c(categories, '\n');
    }
    if (json_object_size(numbers) > 0)
        print_table(text, numbers,
                    (const char *const[]){"metric", "mean", "sd", "min", "p05", "median", "p95", "max", "count", NULL});
    g_string_append_printf(text, "%s%s", json_object_size(numbers) > 0 && categories->len > 0 ? "\n" : "",
                           categories->str);
}

void metric_report_free(metric_report *report)
{
    g_ptr_array_unref(report->distributions);
    g_free(report);
}
