/* The map editor's maps, and the versions of their files. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

enum { MAP_HISTORY_LENGTH = 40 };

/* `files`, if not NULL, is kept in the same transaction, as the newest version that was read. */
bool maps_add(store *store, const char *id, gint64 workspace, gint64 person, const json_t *state, const bundle *files,
              GError **error);
bool maps_update(store *store, const char *id, const json_t *state, const bundle *files, GError **error);

json_t *maps_get(store *store, gint64 workspace, const char *id, GError **error);

/* [{id, name, rows, file, updated}], the last edited first. */
json_t *maps_list(store *store, gint64 workspace, gint64 limit, GError **error);

bool maps_delete(store *store, const char *id, GError **error);

bool maps_add_written_file(store *store, const char *id, const bundle *files, GError **error);

/* [{number, kind, hash, created}], newest first. */
json_t *maps_list_files(store *store, const char *id, GError **error);

/* Keeps a suggestion under its "number", unless it repeats the last one, and drops the oldest. */
bool maps_add_suggestion(store *store, const char *id, const json_t *suggestion, GError **error);

/* Oldest first. */
json_t *maps_list_suggestions(store *store, const char *id, GError **error);

/* The newest one's number, or 0. */
gint64 maps_last_suggestion(store *store, const char *id);
