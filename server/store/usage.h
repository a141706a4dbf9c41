/* What each person has used. */
#pragma once

#include "store/store.h"

/* The bytes of the sources, rows and samples that a person has stored. Rows that jobs share count once. */
gint64 usage_stored_bytes(store *store, gint64 person);

gint64 usage_database_bytes(store *store);

/* In milliseconds of workers' time, on a day counted from 1970. */
gint64 usage_compute(store *store, gint64 person, gint64 day);
void usage_set_compute(store *store, gint64 person, gint64 day, gint64 milliseconds);
