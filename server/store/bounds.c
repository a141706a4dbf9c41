#include "store/bounds.h"

#include "model/exposure.h"

static digest hash_as_written(bundle *files)
{
    g_autoptr(bundle) bare = exposure_apply(bundle_without_additions(files), NULL);
    return bare->hash;
}

static void put(transaction *db, gint64 workspace, const char *name, bundle *files, const char *exposed)
{
    digest hash = hash_as_written(files);
    db_run(db, "REPLACE INTO bounds (workspace, hash, name, exposed, accepted) VALUES (?, ?, ?, ?, ?)", "isssi",
           workspace, hash.text, name, exposed, store_now());
}

bool bounds_accept(store *store, gint64 workspace, const char *name, bundle *files, const char *exposed, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    put(db, workspace, name, files, exposed);
    return db_finish(db, error);
}

void bounds_adopt(transaction *db, gint64 workspace, const char *name, const bundle *files)
{
    const char *exposed = json_get_text(files->options, "expose", NULL);
    if (exposed)
        put(db, workspace, name, (bundle *)files, exposed);
}

bundle *bounds_apply(store *store, gint64 workspace, const char *name, bundle *files)
{
    digest hash = hash_as_written(files);
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *row =
        db_row(db, "SELECT exposed FROM bounds WHERE workspace = ? AND hash = ? ORDER BY name = ? DESC, accepted DESC",
               "iss", workspace, hash.text, name);
    return exposure_apply(files, json_get_text(row, "exposed", NULL));
}

char *bounds_latest(store *store, gint64 workspace, const char *name)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *row = db_row(db, "SELECT exposed FROM bounds WHERE workspace = ? AND name = ? ORDER BY accepted DESC",
                              "is", workspace, name);
    return g_strdup(json_get_text(row, "exposed", NULL));
}

bool bounds_decline(store *store, gint64 workspace, const char *name, const json_t *variables, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "REPLACE INTO declined_variables (workspace, name, variables) VALUES (?, ?, coalesce(?, '[]'))", "isj",
           workspace, name, variables);
    return db_finish(db, error);
}

json_t *bounds_declined(store *store, gint64 workspace, const char *name)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *row =
        db_row(db, "SELECT variables AS 'variables:json' FROM declined_variables WHERE workspace = ? AND name = ?",
               "is", workspace, name);
    return row ? json_incref(json_object_get(row, "variables")) : json_array();
}
