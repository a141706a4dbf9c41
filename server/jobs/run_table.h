/* One of a job's tables, wherever its rows are: in the store, or in memory for a job that is not stored. Any thread may
 * read it while the job adds to it. */
#pragma once

#include "execution/scheduler.h"
#include "model/bundle.h"
#include "model/table.h"
#include "stats/plot.h"
#include "store/store.h"

#include <stdatomic.h>

/* A job that is not stored keeps this many rows to plot. A table's first rows need not be like the rest, and its reader
 * holds them all anyway, so those are all kept. */
enum { MOST_ROWS_IN_MEMORY = 250000 };

typedef struct run_table {
    char *name;
    batch *batch;
    digest source;
    bool repeatable;
    atomic_size_t rows; /* how many can be read so far */

    store *store;
    scheduler *scheduler; /* for making damaged rows again */
    gint64 series;

    bundle *files; /* NULL for a table that was loaded */
    GMutex lock;
    GPtrArray *kept; /* of table, if there is no store */
} run_table;

run_table *run_table_new(const char *name, batch *batch, bundle *files, bool repeatable);

/* What the store keeps so that the table can be loaded, and the table from a row of series_shown_by. */
json_t *run_table_to_record(const run_table *run);
run_table *run_table_load(store *store, scheduler *scheduler, const json_t *stored, GError **error);

/* Makes the next rows readable. With a store, they are there already. */
void run_table_add(run_table *run, const table *rows);

/* The rows from `row` to the end of their chunk. */
table *run_table_read(run_table *run, size_t row, GError **error);

/* Visits the rows that are there, from `first_row` on. */
bool run_table_scan(run_table *run, size_t first_row, table_visitor *visit, void *context, GError **error);

/* Brings a plot up to date, reading only the rows that it has not seen unless its scales must change. */
json_t *run_table_plot(run_table *run, plot *plot, GError **error);

/* The source that made the rows. */
bundle *run_table_files(const run_table *run, GError **error);

/* Whether it was stored before descriptions had a `runtime`, and so needs bundle_with_mixed_streams. */
bool run_table_has_mixed_streams(const run_table *run);

/* {name, rows, total, metrics, varied, parameters}: the last has the values that are not varied. */
json_t *run_table_to_json(const run_table *run);

void run_table_free(run_table *run);
