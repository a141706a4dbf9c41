#include "store/shared_views.h"

#include "base/digest.h"
#include "base/error.h"

#define SESSION_COLUMNS "id, workspace, person, view AS 'view:json', updated"

json_t *shared_views_add(store *store, gint64 workspace, gint64 person, const json_t *view, GError **error)
{
    g_autofree char *id = random_name(ID_BYTES);
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    json_t *added = db_row(
        db,
        "INSERT INTO sessions (id, workspace, person, view, updated) VALUES (?, ?, ?, ?, ?) RETURNING " SESSION_COLUMNS,
        "siiji", id, workspace, person, view, store_now());
    return db_finish_with(db, added, error);
}

json_t *shared_views_get(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *found = db_row(db, "SELECT " SESSION_COLUMNS " FROM sessions WHERE id = ?", "s", id);
    if (!db_finish(db, error))
        return NULL;
    return found ? json_incref(found) : fail_null(error, ERROR_NOT_FOUND, "There is no such session.");
}

bool shared_views_move(store *store, const char *id, const json_t *view, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    db_run(db, "UPDATE sessions SET view = ?, updated = ? WHERE id = ?", "jis", view, store_now(), id);
    return db_finish(db, error);
}
