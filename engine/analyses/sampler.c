#include "analyses/sampler.h"

#include "base/error.h"

#include <math.h>

void sampler_remark(sampler *sampler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sampler)
        sampler->remark(sampler, sentence);
}

static bool gather(table *part, void *whole, GError **error)
{
    table_copy_rows(whole, part);
    return true;
}

table *sampler_measure(sampler *sampler, const study_source *source, batch *batch, table_use use, GError **error)
{
    g_autoptr(table) whole = table_new(batch, 0, batch->rows);
    return sampler->stream(sampler, source, batch, use, gather, whole, error) ? g_steal_pointer(&whole) : NULL;
}

json_t *fetch_arguments(const batch *batch, size_t row)
{
    typed_seed seed = batch_seed(batch, row);
    json_t *inputs = json_pack("[o]", seed_to_json(&seed));
    for (size_t column = COLUMN_FIRST_PARAMETER; column < batch_metric_column(batch, 0); column++) {
        double value;
        batch_expand(batch, column, row, 1, &value);
        json_array_append_new(inputs, json_measure(value));
    }
    json_t *metrics = json_array();
    for (guint i = 0; i < batch->metrics->len; i++)
        json_array_append_new(metrics, json_integer(g_array_index(batch->metrics, guint, i)));
    return json_pack("{s:o, s:o}", "inputs", inputs, "metrics", metrics);
}

json_t *fetch_to_row(batch *batch, size_t row, const json_t *answer)
{
    g_autoptr(table) single = table_new(batch, row, 1);
    for (guint i = 0; i < batch->metrics->len; i++) {
        const json_t *value = json_array_get(json_object_get(answer, "values"), i);
        *table_metric(single, i) = json_is_number(value) ? json_number_value(value) : NAN;
    }
    if (json_object_get(answer, "failure"))
        table_fail_row(single, 0, json_get_text(answer, "failure", ""), false);
    else
        table_annotate_row(single, 0, NULL, json_object_get(answer, "categories"));
    json_t *json = table_row_to_json(single, 0);
    json_copy_member(json, answer, "picture");
    return json;
}

json_t *sampler_fetch(sampler *sampler, const study_source *source, batch *batch, size_t row, GError **error)
{
    json_auto_t *arguments = fetch_arguments(batch, row);
    json_auto_t *answer = sampler->call(sampler, source, &(source_request){"fetch", arguments}, error);
    return answer ? fetch_to_row(batch, row, answer) : NULL;
}
