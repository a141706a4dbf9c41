/* Reading a job's stored rows. Those that are damaged are made again from their seeds, where the source allows. */
#pragma once

#include "execution/loaded_source.h"
#include "store/store.h"

typedef struct stored_rows {
    store *store;
    scheduler *scheduler;
    gint64 series;
    batch *batch;
    digest source; /* the hash of its bundle */
} stored_rows;

/* All that a batch's rows depend on, under which they are shared. */
digest stored_rows_rule(const loaded_source *source, const batch *batch);

/* Sets `found` to the rows from `row` to the end of their chunk, or to NULL if the series ends there. */
bool stored_rows_read(const stored_rows *stored, size_t row, table **found, GError **error);
