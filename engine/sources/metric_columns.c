#include "sources/metric_columns.h"

#include "content/fields.h"

typedef struct metric_column {
    size_t function;
    const char *function_name;
    const json_t *fields; /* all the function's; NULL if it gives one number */
    field field;
} metric_column;

static json_t *flatten_result(const char *name, json_t *result)
{
    json_t *flat = json_object();
    if (json_is_object(result))
        fields_flatten(flat, result);
    else if (!json_is_array(result))
        json_object_set(flat, name, result);
    return flat;
}

static json_t *fields_of(const json_t *function, const json_t *first_results)
{
    const char *name = json_get_text(function, "name", "");
    const json_t *declared = json_object_get(function, "fields");
    json_auto_t *fields = json_object();
    for (size_t i = 0; i < json_array_size(declared); i++)
        fields_declare(fields, json_string_value(json_array_get(declared, i)) ?: "");
    bool has_fields = declared != NULL;
    for (size_t i = 0; i < json_array_size(first_results); i++) {
        json_t *result = json_object_get(json_array_get(first_results, i), name);
        json_auto_t *flat = json_is_null(result) ? NULL : flatten_result(name, result);
        has_fields |= json_is_object(result) || json_is_string(result);
        fields_learn(fields, flat);
    }
    return has_fields ? json_incref(fields) : NULL;
}

static void add_fields(source *source, const json_t *functions, metric_column column)
{
    json_auto_t *others = json_pack("{s:O}", "metrics", functions);
    const char *help = json_get_text(json_array_get(functions, column.function), "help", "");
    const char *key;
    json_t *texts;
    json_object_foreach((json_t *)column.fields, key, texts) {
        column.field = field_new(key, texts, help);
        const char *name = column.field.about.name;
        if (!name)
            continue;
        if (description_has_metric(source->description, name) ||
            (description_has_metric(others, name) && !g_str_equal(name, column.function_name)))
            column.field.about.name = g_strconcat(column.function_name, ".", name, NULL);
        description_add_metric(source->description, &column.field.about);
        g_array_append_val(source->metric_columns, column);
    }
}

void metric_columns_describe(source *source)
{
    json_t *functions = source->metric_functions = json_incref(json_object_get(source->description, "metrics"));
    json_object_set_new(source->description, "metrics", json_array());
    source->metric_columns = g_array_new(false, false, sizeof(metric_column));
    for (size_t i = 0; i < json_array_size(functions); i++) {
        json_t *function = json_array_get(functions, i);
        metric_column column = {i, json_get_text(function, "name", ""), fields_of(function, source->first_results)};
        if (column.fields) {
            add_fields(source, functions, column);
        } else {
            json_array_append(json_object_get(source->description, "metrics"), function);
            g_array_append_val(source->metric_columns, column);
        }
    }
}

double metric_columns_measure(source *source, rf_sample *sample, content content, size_t column)
{
    const metric_column *own = &g_array_index(source->metric_columns, metric_column, column);
    if (!own->fields)
        return source->methods->measure(source, sample, content, own->function);
    sample->results = sample->results ?: sample_keep(sample, json_object());
    if (!json_object_get(sample->results, own->function_name)) {
        json_t *result = source->methods->measure_fields(source, sample, content, own->function);
        json_object_set_new(sample->results, own->function_name, flatten_result(own->function_name, result));
        fields_notice_others(own->fields, json_object_get(sample->results, own->function_name), sample);
    }
    return field_measure(&own->field, json_object_get(sample->results, own->function_name), sample);
}
