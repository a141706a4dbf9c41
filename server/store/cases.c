#include "store/cases.h"

#include "model/known_cases.h"

static json_t *read_cases(transaction *db, gint64 workspace, const char *name)
{
    json_auto_t *row = db_row(db, "SELECT cases AS 'cases:json' FROM known_cases WHERE workspace = ? AND name = ?",
                              "is", workspace, name);
    return json_incref(json_object_get(row, "cases")) ?: json_array();
}

json_t *cases_list(store *store, gint64 workspace, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    return db_finish_with(db, read_cases(db, workspace, name), error);
}

bool cases_add(store *store, gint64 workspace, const char *name, const json_t *result, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    json_auto_t *known = read_cases(db, workspace, name);
    json_auto_t *added = known_cases_new_in(result, known);
    json_array_extend(known, added);
    db_run(db, "REPLACE INTO known_cases (workspace, name, cases) VALUES (?, ?, ?)", "isj", workspace, name, known);
    return db_finish(db, error);
}

bool cases_forget(store *store, gint64 workspace, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    db_run(db, "DELETE FROM known_cases WHERE workspace = ? AND name = ?", "is", workspace, name);
    return db_finish(db, error);
}
