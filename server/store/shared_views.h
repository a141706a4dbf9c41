/* Shared sessions as they are stored: {id, workspace, person, view, updated}. */
#pragma once

#include "store/store.h"

json_t *shared_views_add(store *store, gint64 workspace, gint64 person, const json_t *view, GError **error);
json_t *shared_views_get(store *store, const char *id, GError **error);
bool shared_views_move(store *store, const char *id, const json_t *view, GError **error);
