/* Sources' bytes, stored once under their hash. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

void bundles_put(transaction *db, const bundle *files);
bundle *bundles_get(store *store, const char *hash, GError **error);

/* Deletes the bundles and the rows that nothing refers to any more, and gives their space back. */
void store_sweep(transaction *db);
