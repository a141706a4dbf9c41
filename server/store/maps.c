#include "store/maps.h"

#include "base/error.h"
#include "store/bundles.h"
#include "store/sweep.h"

static void add_file(transaction *db, const char *id, const char *kind, const bundle *files)
{
    if (!files)
        return;
    bundles_put(db, files);
    db_run(db,
           "INSERT INTO map_files (map, number, kind, bundle, created)"
           " SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM map_files WHERE map = ?1",
           "sssi", id, kind, files->hash.text, store_now());
}

bool maps_add(store *store, const char *id, gint64 workspace, gint64 person, const json_t *state, const bundle *files,
              GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "INSERT INTO maps (id, workspace, person, state, updated) VALUES (?, ?, ?, ?, ?)", "siiji", id,
           workspace, person, state, store_now());
    add_file(db, id, "read", files);
    return db_finish(db, error);
}

bool maps_update(store *store, const char *id, const json_t *state, const bundle *files, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    int updated = db_run(db, "UPDATE maps SET state = ?, updated = ? WHERE id = ?", "jis", state, store_now(), id);
    add_file(db, id, "read", updated ? files : NULL);
    return db_finish(db, error) && (updated > 0 || fail(error, ERROR_NOT_FOUND, "There is no such map."));
}

json_t *maps_get(store *store, gint64 workspace, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *row =
        db_row(db, "SELECT state AS 'state:json' FROM maps WHERE workspace = ? AND id = ?", "is", workspace, id);
    if (!db_finish(db, error))
        return NULL;
    return row ? json_incref(json_object_get(row, "state"))
               : fail_null(error, ERROR_NOT_FOUND, "There is no such map.");
}

json_t *maps_list(store *store, gint64 workspace, gint64 limit, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT id, json_extract(state, '$.name') AS name, json_extract(state, '$.rows') AS "
                           "'rows:json', json_extract(state, '$.file.name') AS file, updated FROM maps "
                           "WHERE workspace = ? ORDER BY updated DESC LIMIT ?",
                           "ii", workspace, limit);
    return db_finish_with(db, rows, error);
}

bool maps_delete(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    db_run(db, "DELETE FROM maps WHERE id = ?", "s", id);
    return db_finish_and_sweep(&db, error);
}

bool maps_add_written_file(store *store, const char *id, const bundle *files, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    add_file(db, id, "written", files);
    return db_finish(db, error);
}

json_t *maps_list_files(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(
        db, "SELECT number, kind, bundle AS hash, created FROM map_files WHERE map = ? ORDER BY number DESC", "s", id);
    return db_finish_with(db, rows, error);
}

bool maps_add_suggestion(store *store, const char *id, const json_t *suggestion, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    db_run(db,
           "INSERT INTO map_suggestions (map, number, suggestion)"
           " SELECT ?1, json_extract(?2, '$.number'), ?2 WHERE json_extract(?2, '$.rows') IS NOT"
           " (SELECT json_extract(suggestion, '$.rows') FROM map_suggestions WHERE map = ?1"
           "  ORDER BY number DESC LIMIT 1)",
           "sj", id, suggestion);
    db_run(db,
           "DELETE FROM map_suggestions WHERE map = ?1 AND number <="
           " (SELECT number FROM map_suggestions WHERE map = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2)",
           "si", id, (gint64)MAP_HISTORY_LENGTH);
    return db_finish(db, error);
}

json_t *maps_list_suggestions(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(
        db, "SELECT suggestion AS 'suggestion:json' FROM map_suggestions WHERE map = ? ORDER BY number", "s", id);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_set(rows, i, json_object_get(json_array_get(rows, i), "suggestion"));
    return db_finish_with(db, rows, error);
}

gint64 maps_last_suggestion(store *store, const char *id)
{
    g_autoptr(transaction) db = store_read(store);
    return db_integer(db, "SELECT max(number) FROM map_suggestions WHERE map = ?", "s", id);
}
