#include "formats/table_csv.h"

#include "base/text.h"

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

void table_csv_append_header(GString *csv, const batch *batch)
{
    if (description_row_name(batch->about, 1))
        g_string_append(csv, "name");
    else
        g_string_append(csv, batch->about->rows > 0 ? "row" : "seed");
    for (size_t column = COLUMN_FIRST_PARAMETER; column < batch_failed_column(batch); column++) {
        g_string_append_c(csv, ',');
        csv_append_text(csv, batch_column_name(batch, column));
    }
    g_string_append(csv, ",error\n");
}

static void append_setting(GString *csv, const parameter *parameter, double value)
{
    if (parameter->type == PARAMETER_CHOICE)
        csv_append_text(csv, json_string_value(json_array_get(parameter->choices, (size_t)value)));
    else if (parameter->type == PARAMETER_BOOL)
        g_string_append(csv, value != 0 ? "true" : "false");
    else
        text_append_number(csv, value);
}

static void append_row(GString *csv, table *table, size_t row)
{
    const description *about = table->batch->about;
    double seed = table_column(table, COLUMN_SEED)[row];
    const char *name = about->rows > 0 ? description_row_name(about, seed) : NULL;
    if (name)
        csv_append_text(csv, name);
    else
        text_append_number(csv, seed);
    for (size_t i = 0; i < about->parameter_count; i++) {
        g_string_append_c(csv, ',');
        append_setting(csv, &about->parameters[i], table_column(table, COLUMN_FIRST_PARAMETER + i)[row]);
    }
    for (guint i = 0; i < table->batch->metrics->len; i++) {
        g_string_append_c(csv, ',');
        if (!isnan(table_metric(table, i)[row]))
            text_append_number(csv, table_metric(table, i)[row]);
    }
    g_string_append_c(csv, ',');
    const row_note *note = table_note(table, row);
    if (note && note->failure)
        csv_append_text(csv, note->failure);
    g_string_append_c(csv, '\n');
}

void table_csv_append_rows(GString *csv, table *table)
{
    for (size_t row = 0; row < table->rows; row++)
        append_row(csv, table, row);
}
