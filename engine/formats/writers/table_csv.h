/* A run as CSV: the seed (or name), the parameters, the metrics and the error. */
#pragma once

#include "model/table.h"

/* A cell that a spreadsheet will show as text, and never run as a formula. */
void csv_append_text(GString *csv, const char *text);

/* It writes the rows of the first batch that it is offered. The batches must outlast it. */
typedef struct table_csv {
    /* Also write each later batch that has the same metrics, with `source` and `id` in place of the seed. */
    bool joins;
    const batch *first, *latest;
    GPtrArray *names;                  /* of the sources so far */
    size_t parameters[MAX_PARAMETERS]; /* for each of the first's, the latest's column of that name, or 0 */
} table_csv;

/* Gives whether it takes this batch's rows, and appends the header if it is the first. It may be asked again. */
bool table_csv_begin(table_csv *writer, GString *csv, const char *source, const batch *batch);

/* The table is of the batch that was last taken. */
void table_csv_append(const table_csv *writer, GString *csv, table *table);

void table_csv_clear(table_csv *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table_csv, table_csv_clear)
