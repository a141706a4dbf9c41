/* multiples: one expressive range for each value of a parameter, from the same seeds. */
#include "analyses/metric_report.h"
#include "analyses/printing.h"
#include "analyses/range_summary.h"
#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "stats/filter.h"

#include <math.h>

enum { USUAL_SAMPLES = 10000, MOST_PANELS = 24, USUAL_PANELS = 6, MOST_WHOLE_VALUES = 9 };

static const option OPTIONS[] = {
    {"parameter", OPTION_TEXT, "The parameter that differs between the plots.", .required = true},
    {"values", OPTION_NAMES, "Its values. Default: every choice, or up to nine across its range.", .max = MOST_PANELS},
    RANGE_OPTIONS("for each value, 10,000"),
    {NULL},
};

static bool read_value(const parameter *varied, const char *text, double *value, GError **error)
{
    static const option ONE[] = {{"set", OPTION_ASSIGNMENTS}, {NULL}};
    json_auto_t *typed = json_object();
    g_autofree char *assignment = g_strconcat("value=", text, NULL);
    return option_add_typed(ONE, assignment, typed, error) &&
           setting_from_json(varied, json_object_get(json_object_get(typed, "set"), "value"), value, error);
}

static double usual_value(const parameter *varied, size_t index, size_t count)
{
    double value = varied->min + (varied->max - varied->min) * (double)index / (double)MAX(count - 1, 1);
    char rounded[G_ASCII_DTOSTR_BUF_SIZE];
    value = varied->type == PARAMETER_REAL
                ? g_ascii_strtod(g_ascii_formatd(rounded, sizeof rounded, "%.10g", value), NULL)
                : round(value);
    return CLAMP(value, varied->min, varied->max);
}

static size_t usual_count(const parameter *varied)
{
    double whole = varied->max - varied->min + 1;
    if (varied->type == PARAMETER_CHOICE)
        return (size_t)fmin(whole, MOST_PANELS);
    return varied->type != PARAMETER_REAL && whole <= MOST_WHOLE_VALUES ? (size_t)whole : USUAL_PANELS;
}

static batch *plan(const study *study, int *position, GError **error)
{
    const description *about = study->sources[0]->about;
    *position = description_find_parameter(about, json_get_text(study->options, "parameter", ""), error);
    json_auto_t *metrics = *position >= 0 ? range_metrics(study, error) : NULL;
    g_autoptr(batch) rows = metrics ? range_batch(study, 0, metrics, USUAL_SAMPLES, error) : NULL;
    if (!rows)
        return NULL;
    const parameter *varied = &about->parameters[*position];
    const json_t *given = json_object_get(study->options, "values");
    size_t count = json_array_size(given) > 0 ? json_array_size(given) : usual_count(varied);
    if (rows->rows > MAX_ROWS / count)
        return fail_null(error, ERROR_TOO_LARGE, "A run may have at most %s rows.", count_text(MAX_ROWS).text);
    g_autofree double *values = g_array_steal(rows->points, NULL);
    if (json_array_size(given) == 0 && varied->type == PARAMETER_CHOICE && json_array_size(varied->choices) > count)
        study_remark(study,
                     "Only the first %zu of the %zu choices of %s are shown (the option \"values\" changes this).",
                     count, json_array_size(varied->choices), varied->name);
    rows->repeats = rows->rows;
    rows->rows = 0;
    rows->same_seeds = true;
    parameter_set_put(&rows->varied, (size_t)*position, false);
    for (size_t i = 0; i < count; i++) {
        values[*position] = usual_value(varied, i, count);
        if (json_array_size(given) > 0 &&
            !read_value(varied, json_string_value(json_array_get(given, i)), &values[*position], error))
            return NULL;
        batch_add_point(rows, values);
    }
    return g_steal_pointer(&rows);
}

static bool check(const study *study, GError **error)
{
    int position;
    g_autoptr(batch) rows = plan(study, &position, error);
    return rows && range_check(study, error);
}

typedef struct panels {
    filter *filter;
    GPtrArray *reports; /* a metric_report for each */
    size_t matching[MOST_PANELS], failed;
} panels;

static bool add_rows(table *rows, void *context, GError **error)
{
    panels *panels = context;
    size_t repeats = rows->batch->repeats;
    g_autofree bool *passes = filter_apply(panels->filter, rows);
    for (size_t row = 0; row < rows->rows;) {
        size_t panel = (rows->first_row + row) / repeats;
        size_t end = MIN(rows->rows, (panel + 1) * repeats - rows->first_row);
        metric_report_add(panels->reports->pdata[panel], rows, row, end - row, passes);
        for (; row < end; row++)
            panels->matching[panel] += passes[row];
    }
    for (guint i = 0; i < rows->notes->len; i++) {
        const char *failure = g_array_index(rows->notes, row_note, i).failure;
        if (failure && ++panels->failed == rows->batch->rows)
            return fail(error, ERROR_INPUT, "Every sample failed. The last: %s", failure);
    }
    return true;
}

static json_t *describe_panel(const study *study, const panels *panels, const batch *rows, int position, size_t panel)
{
    const parameter *varied = &rows->about->parameters[position];
    double value = g_array_index(rows->points, double, panel * rows->about->parameter_count + (size_t)position);
    json_t *setting = setting_to_json(varied, value);
    g_autofree char *shown = print_value(setting);
    g_autofree char *where = g_strdup_printf(" at %s = %s", varied->name, shown);
    return json_pack("{s:o, s:o, s:I, s:o}", "value", setting, "number", json_measure(value), "samples",
                     (json_int_t)panels->matching[panel], "metrics",
                     metric_report_finish(panels->reports->pdata[panel], study->sampler, where));
}

static json_t *run(const study *study, GError **error)
{
    int position;
    g_autoptr(batch) rows = plan(study, &position, error);
    json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
    if (!filters)
        return NULL;
    size_t count = rows->rows / rows->repeats;
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)metric_report_free);
    for (size_t panel = 0; panel < count; panel++)
        g_ptr_array_add(reports, metric_report_new(rows, rows->repeats, count));
    g_auto(filter) filter = {0};
    panels found = {.filter = &filter, .reports = reports};
    study->sampler->expect(study->sampler, rows->rows);
    if (!filter_from_json(found.filter, rows, filters, error) ||
        !study->sampler->stream(study->sampler, study->sources[0], rows, TABLE_SHOWN, add_rows, &found, error))
        return NULL;
    range_summary_remark_on_failures(study->sampler, found.failed, rows->rows);
    json_t *list = json_array();
    for (size_t panel = 0; panel < count; panel++)
        json_array_append_new(list, describe_panel(study, &found, rows, position, panel));
    return json_pack("{s:s, s:o, s:I}", "parameter", rows->about->parameters[position].name, "panels", list, "failed",
                     (json_int_t)found.failed);
}

static void print(const json_t *result, GString *text)
{
    size_t index;
    json_t *panel;
    json_array_foreach(json_object_get(result, "panels"), index, panel) {
        g_autofree char *value = print_value(json_object_get(panel, "value"));
        g_string_append_printf(text, "%s%s = %s\n", index ? "\n" : "", json_get_text(result, "parameter", ""), value);
        metric_report_print(json_object_get(panel, "metrics"), text);
    }
}

const analysis MULTIPLES_ANALYSIS = {
    .name = "multiples",
    .summary = "Take one expressive range for each value of a parameter.",
    .reading =
        "The plots share their axes and colours, so whatever moves from one to the next is the parameter's doing.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .check = check,
    .run = run,
    .print = print,
};
