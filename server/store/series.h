/* Stored rows. migrations/001_runs.sql explains series, chunks and steps. */
#pragma once

#include "model/bundle.h"
#include "model/table.h"
#include "store/store.h"

typedef struct step {
    const char *job;
    gint64 position;
    digest rule;
    bool shareable;      /* the rows may come from, and go to, other jobs */
    const json_t *shown; /* NULL for a working table */
    const bundle *files;
} step;

/* The series that holds a job's step: the one that it had before a restart, a shared one, or a new one. 0 on an error.
 */
gint64 series_for_step(store *store, const step *step, GError **error);

/* Rows that a series should have, and that are missing or damaged. */
typedef struct series_gap {
    size_t first_row, rows;
} series_gap;

/* Sets `found` to the stored rows from `row` to the end of their chunk or of the batch. If there are none, it is NULL,
 * and `gap` has no rows if the series simply ends there. */
bool series_read(store *store, gint64 series, batch *batch, size_t row, table **found, series_gap *gap, GError **error);

/* Stores rows that were made again for a gap, if they are sure to be the same: by their checksum, or because the series
 * is still shared under this rule. Otherwise clears `mended`. */
bool series_mend(store *store, gint64 series, const digest *rule, const table *rows, bool *mended, GError **error);

/* No later job is given its rows. */
bool series_withdraw(store *store, gint64 series, GError **error);

/* For a statement that stands on these columns of a chunk. */
#define SERIES_CHUNK_COLUMNS "first_row, row_count, notes, metrics, checksum"
bool series_chunk_is_sound(sqlite3_stmt *row);

/* Adds rows at the end. If another job has already stored the first of them, does nothing and clears `added`. */
bool series_append(store *store, gint64 series, const table *rows, bool *added, GError **error);

/* A job's shown tables, in order: [{series, rows, shown, bundle}]. */
json_t *series_shown_by(store *store, const char *job, GError **error);

/* No later job is given this job's rows. */
bool series_stop_sharing(store *store, const char *job, GError **error);
