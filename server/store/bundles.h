/* Sources' bytes, stored once under their hash. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

void bundles_put(transaction *db, const bundle *files);
bundle *bundles_get(store *store, const char *hash, GError **error);
