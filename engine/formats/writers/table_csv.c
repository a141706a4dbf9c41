#include "formats/writers/table_csv.h"

#include "base/text.h"
#include "stats/filter.h"

#include <math.h>
#include <string.h>

void csv_append_text(GString *csv, const char *text)
{
    bool quoted = strpbrk(text, ",;\"\n\r\t") != NULL;
    if (quoted)
        g_string_append_c(csv, '"');
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r", first))
        g_string_append_c(csv, '\'');
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *text);
    }
    if (quoted)
        g_string_append_c(csv, '"');
}

static void append_header(GString *csv, const char *key, const batch *batch)
{
    g_string_append(csv, key);
    for (size_t column = COLUMN_FIRST_PARAMETER; column < batch_failed_column(batch); column++) {
        g_string_append_c(csv, ',');
        csv_append_text(csv, batch_column_name(batch, column));
    }
    g_string_append(csv, ",error\n");
}

static const char *key_of(const description *about)
{
    if (description_row_name(about, 1))
        return "name";
    return about->rows > 0 ? "row" : "seed";
}

static void append_key(GString *csv, table *table, size_t row)
{
    const description *about = table->batch->about;
    double seed = table_column(table, COLUMN_SEED)[row];
    const char *name = about->rows > 0 ? description_row_name(about, seed) : NULL;
    if (name)
        csv_append_text(csv, name);
    else if (table->batch->seeds.spellings)
        g_string_append(csv, seed_text(batch_seed(table->batch, table->first_row + row)).spelling);
    else
        text_append_number(csv, seed);
}

static void append_setting(GString *csv, table *table, size_t column, size_t row)
{
    const parameter *parameter = &table->batch->about->parameters[column - COLUMN_FIRST_PARAMETER];
    double value = table_column(table, column)[row];
    if (parameter->type == PARAMETER_CHOICE)
        csv_append_text(csv, json_string_value(json_array_get(parameter->choices, (size_t)value)));
    else if (parameter->type == PARAMETER_BOOL)
        g_string_append(csv, value != 0 ? "true" : "false");
    else
        text_append_number(csv, value);
}

static void append_outcome(GString *csv, const table *table, size_t row)
{
    for (guint i = 0; i < table->batch->metrics->len; i++) {
        g_string_append_c(csv, ',');
        if (batch_metric(table->batch, i)->choices && table_category(table, i, row))
            csv_append_text(csv, table_category(table, i, row));
        else if (!isnan(table_metric(table, i)[row]))
            text_append_number(csv, table_metric(table, i)[row]);
    }
    g_string_append_c(csv, ',');
    const row_note *note = table_note(table, row);
    if (note && note->failure)
        csv_append_text(csv, note->failure);
    g_string_append_c(csv, '\n');
}

static bool have_same_metrics(const batch *one, const batch *other)
{
    bool is_same = one->metrics->len == other->metrics->len;
    for (guint i = 0; is_same && i < one->metrics->len; i++)
        is_same = description_find_metric(other->about, batch_metric(one, i)->name, NULL) ==
                  (int)g_array_index(other->metrics, guint, i);
    return is_same;
}

bool table_csv_begin(table_csv *writer, GString *csv, const char *source, const batch *batch)
{
    if (batch == writer->latest)
        return true;
    if (writer->first && !(writer->joins && have_same_metrics(writer->first, batch)))
        return false;
    if (!writer->first) {
        writer->first = batch;
        writer->names = g_ptr_array_new_with_free_func(g_free);
        append_header(csv, writer->joins ? "source,id" : key_of(batch->about), batch);
    }
    writer->latest = batch;
    bool is_taken = g_ptr_array_find_with_equal_func(writer->names, source, g_str_equal, NULL);
    g_ptr_array_add(writer->names,
                    is_taken ? g_strdup_printf("%s (%u)", source, writer->names->len + 1) : g_strdup(source));
    for (size_t i = 0; i < writer->first->about->parameter_count; i++) {
        int found = description_find_parameter(batch->about, writer->first->about->parameters[i].name, NULL);
        writer->parameters[i] = found < 0 ? 0 : COLUMN_FIRST_PARAMETER + (size_t)found;
    }
    return true;
}

void table_csv_append(const table_csv *writer, GString *csv, table *table)
{
    g_auto(filter) shown = {0};
    filter_from_json(&shown, table->batch, NULL, NULL);
    g_autofree bool *passes = filter_apply(&shown, table);
    for (size_t row = 0; row < table->rows; row++) {
        if (!passes[row])
            continue;
        if (writer->joins) {
            csv_append_text(csv, writer->names->pdata[writer->names->len - 1]);
            g_string_append_c(csv, ',');
        }
        append_key(csv, table, row);
        for (size_t i = 0; i < writer->first->about->parameter_count; i++) {
            g_string_append_c(csv, ',');
            if (writer->parameters[i])
                append_setting(csv, table, writer->parameters[i], row);
        }
        append_outcome(csv, table, row);
    }
}

void table_csv_clear(table_csv *writer)
{
    g_clear_pointer(&writer->names, g_ptr_array_unref);
}
