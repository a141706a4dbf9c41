/* A world's measured rows. Components are fitted to all of them before any is placed, so they are read more than once.
 * They wait in a temporary file, behind a cache of 2 MB; rows that fit in the cache need no file. */
#pragma once

#include "model/table.h"
#include "voxel/isovist.h"

typedef struct spool spool;

/* For exactly so many rows. */
spool *spool_new(size_t rows, GError **error);

/* A table_visitor, for tables of PLACE_METRICS. */
bool spool_add(table *rows, void *spool, GError **error);

size_t spool_rows(const spool *spool);
size_t spool_failed_rows(const spool *spool);

/* PLACE_COLUMNS values, which last until the next call. Rows are quickest in rising order. */
const double *spool_row(spool *spool, size_t row);

/* Fails if any row could not be read back. */
bool spool_check(const spool *spool, GError **error);

void spool_free(spool *spool);
