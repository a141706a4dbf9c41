/* Samples that people have kept. Each is {id, source, sample, created}. */
#pragma once

#include "store/store.h"

json_t *kept_add(store *store, gint64 workspace, gint64 person, const char *source, const json_t *sample,
                 GError **error);

/* Newest first. */
json_t *kept_list(store *store, gint64 workspace, gint64 limit, GError **error);

bool kept_delete(store *store, gint64 workspace, const char *id, GError **error);
