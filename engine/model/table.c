#include "model/table.h"

#include "base/category.h"

#include <math.h>
#include <string.h>

static void clear_note(void *data)
{
    row_note *note = data;
    g_free(note->failure);
    json_decref(note->picture);
    json_decref(note->categories);
}

table *table_new(batch *batch, size_t first_row, size_t rows)
{
    table *created = g_new(table, 1);
    *created = (table){
        .batch = batch_ref(batch),
        .first_row = first_row,
        .rows = rows,
        .metrics = g_new(double, MAX(rows * batch->metrics->len, 1)),
        .notes = g_array_new(false, false, sizeof(row_note)),
        .expanded = g_new0(double *, batch_failed_column(batch) + 1),
    };
    g_array_set_clear_func(created->notes, clear_note);
    return created;
}

static const row_note *note_at(const table *table, size_t index)
{
    return &g_array_index(table->notes, row_note, index);
}

const double *table_column(table *table, size_t column)
{
    size_t first_metric = batch_metric_column(table->batch, 0);
    if (column >= first_metric && column < batch_failed_column(table->batch))
        return table_metric(table, column - first_metric);
    if (table->expanded[column])
        return table->expanded[column];
    double *values = table->expanded[column] = g_new0(double, MAX(table->rows, 1));
    if (column < first_metric)
        batch_expand(table->batch, column, table->first_row, table->rows, values);
    else
        for (guint i = 0; i < table->notes->len; i++)
            values[note_at(table, i)->row] = note_at(table, i)->failure != NULL;
    return values;
}

void table_fail_row(table *table, size_t row, const char *reason, bool timed_out)
{
    row_note note = {.row = row, .failure = g_utf8_make_valid(reason, -1), .timed_out = timed_out};
    g_array_append_val(table->notes, note);
    for (guint i = 0; i < table->batch->metrics->len; i++)
        table_metric(table, i)[row] = NAN;
}

void table_annotate_row(table *table, size_t row, json_t *picture, json_t *categories)
{
    row_note note = {.row = row, .picture = json_incref(picture), .categories = json_incref(categories)};
    g_array_append_val(table->notes, note);
}

static int compare_rows(const void *row, const void *note)
{
    size_t wanted = *(const size_t *)row;
    size_t found = ((const row_note *)note)->row;
    return (wanted > found) - (wanted < found);
}

const row_note *table_note(const table *table, size_t row)
{
    if (table->notes->len == 0)
        return NULL;
    return bsearch(&row, table->notes->data, table->notes->len, sizeof(row_note), compare_rows);
}

const char *table_category(const table *table, size_t metric, size_t row)
{
    const struct metric *about = batch_metric(table->batch, metric);
    double value = table_metric(table, metric)[row];
    if (!about->choices || !category_is_open(about->choices) || !(value >= 0 && value < G_MAXINT))
        return NULL;
    const row_note *note = table_note(table, row);
    return json_get_text(note ? note->categories : NULL, about->name,
                         json_string_value(json_array_get(about->choices, (size_t)value)));
}

bool table_has_timeouts(const table *table)
{
    for (guint i = 0; i < table->notes->len; i++)
        if (note_at(table, i)->timed_out)
            return true;
    return false;
}

void table_copy_rows(table *to, const table *from)
{
    size_t first = MAX(to->first_row, from->first_row);
    size_t end = MIN(to->first_row + to->rows, from->first_row + from->rows);
    if (first >= end)
        return;
    for (guint i = 0; i < to->batch->metrics->len; i++)
        memcpy(table_metric(to, i) + (first - to->first_row), table_metric(from, i) + (first - from->first_row),
               (end - first) * sizeof(double));
    for (guint i = 0; i < from->notes->len; i++) {
        const row_note *note = note_at(from, i);
        size_t row = from->first_row + note->row;
        if (row < first || row >= end)
            continue;
        row_note copy = {row - to->first_row, g_strdup(note->failure), note->timed_out, json_incref(note->picture),
                         json_incref(note->categories)};
        g_array_append_val(to->notes, copy);
    }
}

table *table_slice(const table *table, size_t first_row, size_t rows)
{
    struct table *slice = table_new(table->batch, first_row, rows);
    table_copy_rows(slice, table);
    return slice;
}

json_t *table_row_to_json(const table *table, size_t row)
{
    const batch *batch = table->batch;
    double inputs[COLUMN_FIRST_PARAMETER + MAX_PARAMETERS] = {0};
    for (size_t column = 0; column < batch_metric_column(batch, 0); column++)
        batch_expand(batch, column, table->first_row + row, 1, &inputs[column]);
    json_t *metrics = json_object();
    for (guint i = 0; i < batch->metrics->len; i++) {
        const char *category = table_category(table, i, row);
        json_object_set_new(metrics, batch_metric(batch, i)->name,
                            category ? json_string(category) : json_measure(table_metric(table, i)[row]));
    }
    const row_note *note = table_note(table, row);
    typed_seed seed = batch_seed(batch, table->first_row + row);
    return json_pack("{s:I, s:o, s:s*, s:o, s:o, s:s*}", "row", (json_int_t)(table->first_row + row), "seed",
                     seed_to_json(&seed), "name", description_row_name(batch->about, inputs[COLUMN_SEED]), "parameters",
                     settings_to_json(batch->about, inputs + COLUMN_FIRST_PARAMETER), "metrics", metrics, "error",
                     note ? note->failure : NULL);
}

json_t *table_notes_to_json(const table *table)
{
    json_t *notes = json_array();
    for (guint i = 0; i < table->notes->len; i++) {
        const row_note *note = note_at(table, i);
        json_array_append_new(notes, json_pack("{s:I, s:s*, s:o*, s:O*, s:O*}", "row", (json_int_t)note->row, "error",
                                               note->failure, "timed_out", note->timed_out ? json_true() : NULL,
                                               "picture", note->picture, "categories", note->categories));
    }
    return notes;
}

void table_notes_from_json(table *table, const json_t *notes)
{
    size_t next_free = 0;
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        size_t row = (size_t)json_get_integer(note, "row", -1);
        if (row < next_free || row >= table->rows)
            continue;
        next_free = row + 1;
        if (json_object_get(note, "error"))
            table_fail_row(table, row, json_get_text(note, "error", ""), json_get_flag(note, "timed_out"));
        else
            table_annotate_row(table, row, json_object_get(note, "picture"), json_object_get(note, "categories"));
    }
}

void table_free(table *table)
{
    for (size_t column = 0; column <= batch_failed_column(table->batch); column++)
        g_free(table->expanded[column]);
    g_free(table->expanded);
    g_free(table->metrics);
    g_array_unref(table->notes);
    batch_unref(table->batch);
    g_free(table);
}
