/* A table: a stretch of a batch's rows, with their metrics. A long run is many tables in a row and is never whole in
 * memory. Only the metrics are held; seeds and parameters are expanded from the batch when someone reads them. */
#pragma once

#include "model/batch.h"

/* What a row has besides numbers. Most rows have nothing. */
typedef struct row_note {
    size_t row;         /* within the table */
    char *failure;      /* why the row has no metrics */
    bool timed_out;     /* and so might succeed another time */
    json_t *picture;    /* kept only where the row cannot be made again */
    json_t *categories; /* {metric: text}, where that is not among its choices */
} row_note;

/* It belongs to one thread at a time, even for reading. */
typedef struct table {
    batch *batch;
    size_t first_row, rows;
    double *metrics;   /* a column after another; NaN where undefined */
    GArray *notes;     /* of row_note, in order of row */
    double **expanded; /* the other columns, as far as they have been read */
} table;

/* The metrics are left for the caller to fill. */
table *table_new(batch *batch, size_t first_row, size_t rows);

static inline double *table_metric(const table *table, size_t index)
{
    return table->metrics + index * table->rows;
}

/* Any column; batch.h numbers them. */
const double *table_column(table *table, size_t column);

/* Both take rows in rising order. Failing a row also makes its metrics undefined. */
void table_fail_row(table *table, size_t row, const char *reason, bool timed_out);
void table_annotate_row(table *table, size_t row, json_t *picture, json_t *categories);

const row_note *table_note(const table *table, size_t row);

/* A row's text for a category with an open list of choices. It is NULL for any other metric, and where undefined. */
const char *table_category(const table *table, size_t metric, size_t row);

bool table_has_timeouts(const table *table);

/* Copies the rows that the two tables have in common. */
void table_copy_rows(table *to, const table *from);

/* A new table of `rows` rows from `first_row`, as the batch numbers them. */
table *table_slice(const table *table, size_t first_row, size_t rows);

/* {row, seed, name, parameters, metrics, error} */
json_t *table_row_to_json(const table *table, size_t row);

/* The notes as [{row, error, timed_out, picture, categories}], and back. */
json_t *table_notes_to_json(const table *table);
void table_notes_from_json(table *table, const json_t *notes);

void table_free(table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Is given a run's tables in order. Giving false stops the run. */
typedef bool table_visitor(table *table, void *context, GError **error);
