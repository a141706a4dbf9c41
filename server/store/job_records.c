#include "store/job_records.h"

#include "base/error.h"
#include "store/bundles.h"
#include "store/sweep.h"

#define RECORD_COLUMNS                                                                                \
    "id, workspace, person, name, kind, options AS 'options:json', state, outcome AS 'outcome:json'," \
    " view AS 'view:json', created,"                                                                  \
    " (SELECT json_group_array(json_object('name', name, 'version', version, 'hash', bundle))"        \
    " FROM (SELECT * FROM job_sources WHERE job = jobs.id ORDER BY position)) AS 'sources:json'"

job_record *job_record_new(const char *id, const char *name, const char *kind, json_t *options)
{
    job_record *record = g_new(job_record, 1);
    *record = (job_record){g_strdup(id),
                           g_strdup(name),
                           g_strdup(kind),
                           g_strdup("queued"),
                           .options = json_incref(options),
                           .sources = g_array_new(false, false, sizeof(job_record_source))};
    return record;
}

void job_record_add_source(job_record *record, const char *name, gint64 version, const char *hash)
{
    job_record_source source = {g_strdup(name), version};
    g_strlcpy(source.hash.text, hash, sizeof source.hash.text);
    g_array_append_val(record->sources, source);
}

void job_record_free(job_record *record)
{
    for (guint i = 0; i < record->sources->len; i++)
        g_free(job_record_source_at(record, i)->name);
    g_array_unref(record->sources);
    g_free(record->id);
    g_free(record->name);
    g_free(record->kind);
    g_free(record->state);
    json_decref(record->options);
    json_decref(record->view);
    json_decref(record->outcome);
    json_decref(record->result);
    g_free(record);
}

static job_record *record_from_row(const json_t *row)
{
    job_record *record = job_record_new(json_get_text(row, "id", ""), json_get_text(row, "name", ""),
                                        json_get_text(row, "kind", ""), json_object_get(row, "options"));
    g_free(record->state);
    record->state = g_strdup(json_get_text(row, "state", ""));
    record->workspace = json_get_integer(row, "workspace", 0);
    record->person = json_get_integer(row, "person", 0);
    record->created = json_get_integer(row, "created", 0);
    record->view = json_incref(json_object_get(row, "view"));
    record->outcome = json_incref(json_object_get(row, "outcome"));
    record->result = json_incref(json_object_get(row, "result"));
    size_t position;
    const json_t *source;
    json_array_foreach(json_object_get(row, "sources"), position, source)
        job_record_add_source(record, json_get_text(source, "name", ""), json_get_integer(source, "version", 0),
                              json_get_text(source, "hash", ""));
    return record;
}

bool job_records_add(store *store, const job_record *record, const char *engine, bundle *const *bundles, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    db_run(db,
           "INSERT INTO jobs (id, workspace, person, name, kind, options, engine, state, created, view)"
           " VALUES (?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?)",
           "siissjsij", record->id, record->workspace, record->person, record->name, record->kind, record->options,
           engine, record->created, record->view);
    for (guint position = 0; position < record->sources->len; position++) {
        const job_record_source *source = job_record_source_at(record, position);
        bundles_put(db, bundles[position]);
        db_run(db, "INSERT INTO job_sources (job, position, name, version, bundle) VALUES (?, ?, ?, ?, ?)", "sisns",
               record->id, (gint64)position, source->name, source->version, source->hash.text);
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
    g_autoptr(transaction) db = store_write(store, WRITE_EVEN_IF_FULL);
    db_run(db, "DELETE FROM jobs WHERE id = ?", "s", id);
    return db_finish_and_sweep(&db, error);
}

bool job_records_adopt(store *store, const char *id, const char *engine, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    if (!db_run(db, "UPDATE jobs SET engine = ?1, outcome = '{}' WHERE id = ?2 AND engine != ?1", "ss", engine, id))
        return db_finish(db, error);
    db_run(db, "DELETE FROM steps WHERE job = ?", "s", id);
    return db_finish_and_sweep(&db, error);
}

job_record *job_records_get(store *store, const char *id, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *row = db_row(db, "SELECT " RECORD_COLUMNS ", result AS 'result:json' FROM jobs WHERE id = ?", "s", id);
    if (!db_finish(db, error))
        return NULL;
    return row ? record_from_row(row) : fail_null(error, ERROR_NOT_FOUND, "There is no such job.");
}

GPtrArray *job_records_list(store *store, gint64 workspace, gint64 limit, gint64 offset, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_auto_t *rows = db_rows(db,
                                "SELECT " RECORD_COLUMNS
                                " FROM jobs WHERE workspace = ? ORDER BY created DESC, rowid DESC LIMIT ? OFFSET ?",
                                "iii", workspace, limit, offset);
    GPtrArray *records = db_finish(db, error) ? g_ptr_array_new() : NULL;
    for (size_t i = 0; records && i < json_array_size(rows); i++)
        g_ptr_array_add(records, record_from_row(json_array_get(rows, i)));
    return records;
}

json_t *job_records_unfinished(store *store, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    return db_finish_with(
        db, db_rows(db, "SELECT id FROM jobs WHERE state IN ('queued', 'running') ORDER BY created", ""), error);
}
