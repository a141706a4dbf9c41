/* A workspace's library: named sources, and every version of each. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

/* Adds a version unless the newest has the same bytes. Gives {name, version, hash, saved}, as the next two do. Unless
 * `based_on` is NULL, it refuses to cover any version but the one with that hash. */
json_t *versions_save(store *store, gint64 workspace, gint64 person, const char *name, const bundle *files,
                      const char *based_on, GError **error);

/* The newest version of each source. */
json_t *versions_list_newest(store *store, gint64 workspace, GError **error);

/* One source's versions, newest first. */
json_t *versions_list(store *store, gint64 workspace, const char *name, GError **error);

/* Deletes every version. Runs keep their own hold on the bytes. */
bool versions_delete(store *store, gint64 workspace, const char *name, GError **error);

/* The newest versions of the sources that may be mixes. */
json_t *versions_list_mixes(store *store, gint64 workspace, GError **error);
