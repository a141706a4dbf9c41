#include "store/versions.h"

#include "base/error.h"
#include "store/bounds.h"
#include "store/bundles.h"
#include "store/sweep.h"

#define VERSION_COLUMNS "name, number AS version, bundle AS hash, created AS saved"
#define VERSIONS_OF_ONE "SELECT " VERSION_COLUMNS " FROM versions WHERE workspace = ? AND name = ? ORDER BY number DESC"
#define NEWEST_VERSIONS                                                                  \
    "SELECT " VERSION_COLUMNS " FROM versions AS this WHERE workspace = ?1 AND number =" \
    " (SELECT max(number) FROM versions WHERE workspace = ?1 AND name = this.name)"

json_t *versions_save(store *store, gint64 workspace, gint64 person, const char *name, const bundle *files,
                      const char *based_on, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    json_auto_t *newest = db_row(db, VERSIONS_OF_ONE, "is", workspace, name);
    const char *present = json_get_text(newest, "hash", "");
    if (!g_str_equal(present, files->hash.text)) {
        if (based_on && newest && !g_str_equal(based_on, present))
            return fail_null(error, ERROR_CONFLICT,
                             *based_on ? "%s has been saved again since you opened it, so yours was not saved."
                                       : "The library has a %s already. Choose another name.",
                             name);
        bundles_put(db, files);
        bounds_adopt(db, workspace, name, files);
        db_run(db, "INSERT INTO versions (workspace, name, number, bundle, person, created) VALUES (?, ?, ?, ?, ?, ?)",
               "isisii", workspace, name, json_get_integer(newest, "version", 0) + 1, files->hash.text, person,
               store_now());
    }
    return db_finish_with(db, db_row(db, VERSIONS_OF_ONE, "is", workspace, name), error);
}

json_t *versions_list_newest(store *store, gint64 workspace, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db, NEWEST_VERSIONS " ORDER BY name COLLATE NOCASE", "i", workspace);
    return db_finish_with(db, rows, error);
}

/* A mix may be saved under any name. Its file's own name is near the start of its bundle, which is under 40 MB. */
json_t *versions_list_mixes(store *store, gint64 workspace, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           NEWEST_VERSIONS " AND (SELECT iif(length(packed) < 40e6, instr(substr(packed, 1, 65536),"
                                           " CAST('.mix' AS BLOB)), 0) FROM bundles WHERE hash = this.bundle)",
                           "i", workspace);
    return db_finish_with(db, rows, error);
}

json_t *versions_list(store *store, gint64 workspace, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    return db_finish_with(db, db_rows(db, VERSIONS_OF_ONE, "is", workspace, name), error);
}

bool versions_delete(store *store, gint64 workspace, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    int deleted = db_run(db, "DELETE FROM versions WHERE workspace = ? AND name = ?", "is", workspace, name);
    db_run(db, "DELETE FROM declined_variables WHERE workspace = ? AND name = ?", "is", workspace, name);
    db_run(db, "DELETE FROM known_cases WHERE workspace = ? AND name = ?", "is", workspace, name);
    return db_finish_and_sweep(&db, error) &&
           (deleted > 0 || fail(error, ERROR_NOT_FOUND, "The library has no \"%s\".", name));
}
