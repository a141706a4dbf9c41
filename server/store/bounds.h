/* The discovered parameters that a workspace has accepted, by the hash of the source that they were found in. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

/* `exposed` is model/exposure.h's text, and "" takes back what was accepted. */
bool bounds_accept(store *store, gint64 workspace, const char *name, bundle *files, const char *exposed,
                   GError **error);

/* For a source that comes from another workspace with variables exposed: they count as accepted here too. */
void bounds_adopt(transaction *db, gint64 workspace, const char *name, const bundle *files);

/* The source with what was accepted for exactly these files exposed, and nothing else. */
bundle *bounds_apply(store *store, gint64 workspace, const char *name, bundle *files);

/* What was last accepted for any version of this name, for g_free; or NULL. */
char *bounds_latest(store *store, gint64 workspace, const char *name);

/* Remembers the names of the variables that were turned down, in place of any before. `variables` may be NULL. */
bool bounds_decline(store *store, gint64 workspace, const char *name, const json_t *variables, GError **error);
json_t *bounds_declined(store *store, gint64 workspace, const char *name);
