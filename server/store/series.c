#include "store/series.h"

#include "base/error.h"
#include "store/bundles.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

gint64 series_for_step(store *store, const step *step, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    const char *key = step->shareable ? step->rule.text : NULL;
    gint64 series = db_integer(db, "SELECT series FROM steps WHERE job = ? AND position = ? AND rule = ?", "sis",
                               step->job, step->position, step->rule.text);
    if (!series)
        series = db_integer(db, "SELECT id FROM series WHERE key = ?", "s", key);
    if (!series)
        series = db_integer(db, "INSERT INTO series (key) VALUES (?) RETURNING id", "s", key);
    if (step->shown)
        bundles_put(db, step->files);
    db_run(db, "REPLACE INTO steps (job, position, rule, series, shown, bundle) VALUES (?, ?, ?, ?, ?, ?)", "sisijs",
           step->job, step->position, step->rule.text, series, step->shown,
           step->shown ? step->files->hash.text : NULL);
    return db_finish(db, error) ? series : 0;
}

static table *read_chunk(sqlite3_stmt *chunk, batch *batch, GError **error)
{
    size_t rows = (size_t)sqlite3_column_int64(chunk, 1);
    size_t size = (size_t)sqlite3_column_bytes(chunk, 3);
    if (size != rows * batch->metrics->len * sizeof(double))
        return fail_null(error, ERROR_ENVIRONMENT, "The stored rows are damaged.");
    table *whole = table_new(batch, (size_t)sqlite3_column_int64(chunk, 0), rows);
    if (size > 0)
        memcpy(whole->metrics, sqlite3_column_blob(chunk, 3), size);
    const char *text = (const char *)sqlite3_column_text(chunk, 2);
    json_auto_t *notes = text ? json_loads(text, 0, NULL) : NULL;
    table_notes_from_json(whole, notes);
    return whole;
}

bool series_read(store *store, gint64 series, batch *batch, size_t row, table **found, GError **error)
{
    *found = NULL;
    g_autoptr(transaction) db = store_read(store);
    sqlite3_stmt *chunk = db_first(db,
                                   "SELECT first_row, row_count, notes, metrics FROM chunks"
                                   " WHERE series = ?1 AND first_row + row_count > ?2 AND first_row ="
                                   " (SELECT max(first_row) FROM chunks WHERE series = ?1 AND first_row <= ?2)",
                                   "ii", series, (gint64)row);
    g_autoptr(table) whole = chunk ? read_chunk(chunk, batch, error) : NULL;
    if ((chunk && !whole) || !db_finish(db, error))
        return false;
    if (whole) {
        size_t rows = MIN(whole->first_row + whole->rows, batch->rows) - row;
        *found = rows == whole->rows ? g_steal_pointer(&whole) : table_slice(whole, row, rows);
    }
    return true;
}

bool series_append(store *store, gint64 series, const table *rows, bool *added, GError **error)
{
    json_auto_t *noted = rows->notes->len > 0 ? table_notes_to_json(rows) : NULL;
    g_autofree char *notes = noted ? json_to_text(noted) : NULL;
    size_t size = rows->rows * rows->batch->metrics->len * sizeof(double);
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    /* A row that timed out might not do so again, so no later job is given its series. */
    *added = db_run(db,
                    "UPDATE series SET row_count = row_count + ?, bytes = bytes + ?, key = iif(?, NULL, key) WHERE id "
                    "= ? AND row_count = ?",
                    "iiiii", (gint64)rows->rows, (gint64)(size + (notes ? strlen(notes) : 0)),
                    (gint64)table_has_timeouts(rows), series, (gint64)rows->first_row);
    if (*added)
        db_run(db, "INSERT INTO chunks (series, first_row, row_count, notes, metrics) VALUES (?, ?, ?, ?, ?)", "iiisb",
               series, (gint64)rows->first_row, (gint64)rows->rows, notes, rows->metrics, size);
    return db_finish(db, error);
}

bool series_stop_sharing(store *store, const char *job, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    db_run(db, "UPDATE series SET key = NULL WHERE id IN (SELECT series FROM steps WHERE job = ?)", "s", job);
    return db_finish(db, error);
}

json_t *series_shown_by(store *store, const char *job, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    json_t *rows = db_rows(db,
                           "SELECT series, row_count AS rows, shown AS 'shown:json', bundle"
                           " FROM steps JOIN series ON series.id = steps.series"
                           " WHERE job = ? AND shown IS NOT NULL ORDER BY position",
                           "s", job);
    return db_finish_with(db, rows, error);
}
