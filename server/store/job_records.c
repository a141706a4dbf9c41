#include "store/job_records.h"

#include "base/error.h"
#include "store/bundles.h"

#define RECORD_COLUMNS                                                                                        \
    "id, workspace, person, name, kind, options AS 'options:json', engine, state, outcome AS 'outcome:json'," \
    " created, (SELECT json_group_array(json_object('name', name, 'version', version, 'hash', bundle))"       \
    " FROM (SELECT * FROM job_sources WHERE job = jobs.id ORDER BY position)) AS 'sources:json'"

bool job_records_add(store *store, const json_t *record, bundle *const *bundles, GError **error)
{
    const char *id = json_get_text(record, "id", NULL);
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db,
           "INSERT INTO jobs (id, workspace, person, name, kind, options, engine, state, created)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, 'queued', ?)",
           "siissjsi", id, json_get_integer(record, "workspace", 0), json_get_integer(record, "person", 0),
           json_get_text(record, "name", ""), json_get_text(record, "kind", NULL), json_object_get(record, "options"),
           json_get_text(record, "engine", NULL), json_get_integer(record, "created", 0));
    size_t position;
    json_t *source;
    json_array_foreach(json_object_get(record, "sources"), position, source) {
        bundles_put(db, bundles[position]);
        db_run(db, "INSERT INTO job_sources (job, position, name, version, bundle) VALUES (?, ?, ?, ?, ?)", "sisns", id,
               (gint64)position, json_get_text(source, "name", ""), json_get_integer(source, "version", 0),
               bundles[position]->hash.text);
    }
    return db_finish(db, error);
}

bool job_records_set_state(store *store, const char *id, const char *state, const json_t *outcome, const json_t *result,
                           GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "UPDATE jobs SET state = ?, outcome = ?, result = ? WHERE id = ?", "sjjs", state, outcome, result, id);
    return db_finish(db, error);
}

bool job_records_requeue(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "UPDATE jobs SET state = 'queued' WHERE id = ?", "s", id);
    return db_finish(db, error);
}

bool job_records_rename(store *store, const char *id, const char *name, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "UPDATE jobs SET name = ? WHERE id = ?", "ss", name, id);
    return db_finish(db, error);
}

bool job_records_delete(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db, "DELETE FROM jobs WHERE id = ?", "s", id);
    store_sweep(db);
    return db_finish(db, error);
}

bool job_records_adopt(store *store, const char *id, const char *engine, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (db_run(db, "UPDATE jobs SET engine = ?1 WHERE id = ?2 AND engine != ?1", "ss", engine, id)) {
        db_run(db, "DELETE FROM steps WHERE job = ?", "s", id);
        store_sweep(db);
    }
    return db_finish(db, error);
}

json_t *job_records_get(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *record =
        db_row(db, "SELECT " RECORD_COLUMNS ", result AS 'result:json' FROM jobs WHERE id = ?", "s", id);
    if (!db_finish(db, error))
        return NULL;
    return record ? json_incref(record) : fail_null(error, ERROR_NOT_FOUND, "There is no such job.");
}

json_t *job_records_list(store *store, gint64 workspace, gint64 limit, gint64 offset, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT " RECORD_COLUMNS
                           " FROM jobs WHERE workspace = ? ORDER BY created DESC, rowid DESC LIMIT ? OFFSET ?",
                           "iii", workspace, limit, offset);
    return db_finish_with(db, rows, error);
}

json_t *job_records_unfinished(store *store, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    return db_finish_with(
        db, db_rows(db, "SELECT id FROM jobs WHERE state IN ('queued', 'running') ORDER BY created", ""), error);
}
