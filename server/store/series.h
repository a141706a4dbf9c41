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

/* Sets `found` to the stored rows from `row` to the end of their chunk or of the batch, or to NULL if there are none.
 */
bool series_read(store *store, gint64 series, batch *batch, size_t row, table **found, GError **error);

/* Adds rows at the end. If another job has already stored the first of them, does nothing and clears `added`. */
bool series_append(store *store, gint64 series, const table *rows, bool *added, GError **error);

/* A job's shown tables, in order: [{series, rows, shown, bundle}]. */
json_t *series_shown_by(store *store, const char *job, GError **error);

/* No later job is given this job's rows. */
bool series_stop_sharing(store *store, const char *job, GError **error);
