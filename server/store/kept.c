#include "store/kept.h"

#include "base/digest.h"
#include "base/error.h"
#include "store/sweep.h"

#define KEPT_COLUMNS "id, source, sample AS 'sample:json', created"

json_t *kept_add(store *store, gint64 workspace, gint64 person, const char *source, const json_t *sample,
                 GError **error)
{
    g_autofree char *id = random_name(ID_BYTES);
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    json_t *added = db_row(db,
                           "INSERT INTO kept_samples (id, workspace, person, source, sample, created) VALUES (?, ?, ?, "
                           "?, ?, ?) RETURNING " KEPT_COLUMNS,
                           "siisji", id, workspace, person, source, sample, store_now());
    return db_finish_with(db, added, error);
}

json_t *kept_list(store *store, gint64 workspace, gint64 limit, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows =
        db_rows(db, "SELECT " KEPT_COLUMNS " FROM kept_samples WHERE workspace = ? ORDER BY created DESC LIMIT ?", "ii",
                workspace, limit);
    return db_finish_with(db, rows, error);
}

bool kept_delete(store *store, gint64 workspace, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    int deleted = db_run(db, "DELETE FROM kept_samples WHERE workspace = ? AND id = ?", "is", workspace, id);
    return db_finish_and_sweep(&db, error) && (deleted > 0 || fail(error, ERROR_NOT_FOUND, "There is no such sample."));
}
