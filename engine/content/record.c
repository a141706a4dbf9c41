/* Records as content, such as loot. Each of their fields is a metric. */
#include "content/record.h"

#include "content/fields.h"
#include "content/values.h"

#include <string.h>
#include <xxhash.h>

rf_record *rf_record_new(rf_sample *sample)
{
    rf_record *record = arena_new(&sample->arena, rf_record, 1);
    record->value = sample_keep(sample, json_object());
    return record;
}

void rf_record_set_number(rf_record *record, const char *field, double number)
{
    json_object_set_new(record->value, field, json_measure(number));
}

void rf_record_set_text(rf_record *record, const char *field, const char *text)
{
    json_object_set_new(record->value, field, text ? json_text(text) : json_null());
}

double rf_record_number(const rf_record *record, const char *field)
{
    return json_get_number(record->value, field, NAN);
}

const char *rf_record_text(const rf_record *record, const char *field)
{
    return json_get_text(record->value, field, NULL);
}

typedef struct stock_metric {
    field field;
    const json_t *all_fields;
} stock_metric;

static GArray *add_metrics(json_t *description, const content_traits *traits)
{
    GArray *list = g_array_new(false, false, sizeof(stock_metric));
    const char *key;
    json_t *texts;
    json_object_foreach((json_t *)traits->fields, key, texts) {
        stock_metric stock = {field_new(key, texts, "A field of the record."), traits->fields};
        if (stock.field.about.name)
            content_add_stock_metric(list, description, &stock.field.about, &stock);
    }
    return list;
}

static double measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **flat)
{
    const stock_metric *stock = &g_array_index(list, stock_metric, index);
    if (!*flat) {
        fields_flatten(*flat = sample_keep(sample, json_object()), ((const rf_record *)data)->value);
        fields_notice_others(stock->all_fields, *flat, sample);
    }
    return field_measure(&stock->field, *flat, sample);
}

static json_t *to_json(const void *data)
{
    return json_incref(((const rf_record *)data)->value);
}

static json_t *draw(rf_sample *sample, const void *data)
{
    return json_pack("{s:s, s:o}", "kind", "record", "value", to_json(data));
}

static uint64_t hash(const void *data)
{
    g_autofree char *text = json_dumps(((const rf_record *)data)->value, JSON_COMPACT | JSON_SORT_KEYS);
    return XXH3_64bits(text, strlen(text));
}

static const void *read_record(rf_sample *sample, const json_t *value)
{
    if (!json_is_object(value))
        value_refuse(sample, value, "an object");
    rf_record *record = arena_new(&sample->arena, rf_record, 1);
    record->value = (json_t *)value;
    return record;
}

const content_kind RECORD_CONTENT = {"record", add_metrics,         measure,           draw,
                                     hash,     .read = read_record, .to_json = to_json};
