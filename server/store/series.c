#include "store/series.h"

#include "base/error.h"
#include "store/bundles.h"

#include <string.h>
#include <xxhash.h>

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

typedef struct chunk {
    gint64 first_row, rows;
    const char *notes;
    const void *metrics;
    size_t size;
} chunk;

static gint64 checksum_of(chunk stored)
{
    gint64 place[] = {stored.first_row, stored.rows};
    XXH64_hash_t sum = XXH3_64bits(place, sizeof place);
    sum = stored.notes ? XXH3_64bits_withSeed(stored.notes, strlen(stored.notes), sum) : sum;
    return (gint64)XXH3_64bits_withSeed(stored.metrics, stored.size, sum);
}

static chunk chunk_in(sqlite3_stmt *row)
{
    chunk stored = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                    (const char *)sqlite3_column_text(row, 2), sqlite3_column_blob(row, 3)};
    stored.size = (size_t)sqlite3_column_bytes(row, 3);
    return stored;
}

bool series_chunk_is_sound(sqlite3_stmt *row)
{
    return sqlite3_column_type(row, 4) == SQLITE_NULL || sqlite3_column_int64(row, 4) == checksum_of(chunk_in(row));
}

/* Gives NULL if it is damaged. */
static table *read_chunk(sqlite3_stmt *row, batch *batch)
{
    chunk stored = chunk_in(row);
    if (stored.size != (size_t)stored.rows * batch->metrics->len * sizeof(double) || !series_chunk_is_sound(row))
        return NULL;
    table *whole = table_new(batch, (size_t)stored.first_row, (size_t)stored.rows);
    if (stored.size > 0)
        memcpy(whole->metrics, stored.metrics, stored.size);
    json_auto_t *notes = stored.notes ? json_loads(stored.notes, 0, NULL) : NULL;
    table_notes_from_json(whole, notes);
    return whole;
}

bool series_read(store *store, gint64 series, batch *batch, size_t row, table **found, series_gap *gap, GError **error)
{
    *found = NULL;
    g_autoptr(transaction) db = store_read(store);
    sqlite3_stmt *nearest = db_first(
        db, "SELECT " SERIES_CHUNK_COLUMNS " FROM chunks WHERE series = ? AND first_row <= ? ORDER BY first_row DESC",
        "ii", series, (gint64)row);
    g_autoptr(table) whole = nearest ? read_chunk(nearest, batch) : NULL;
    bool has_row = whole && row < whole->first_row + whole->rows;
    *gap = (series_gap){nearest && !whole ? (size_t)sqlite3_column_int64(nearest, 0) : row};
    if (!has_row) {
        size_t end = (size_t)db_integer(db,
                                        "SELECT coalesce((SELECT min(first_row) FROM chunks WHERE series = ?1 AND "
                                        "first_row > ?2), row_count) FROM series WHERE id = ?1",
                                        "ii", series, (gint64)row);
        gap->rows = end > row ? end - gap->first_row : 0;
    }
    if (!db_finish(db, error))
        return false;
    if (has_row) {
        size_t rows = MIN(whole->first_row + whole->rows, batch->rows) - row;
        *found = rows == whole->rows ? g_steal_pointer(&whole) : table_slice(whole, row, rows);
    }
    return true;
}

static char *notes_of(const table *rows)
{
    json_auto_t *noted = rows->notes->len > 0 ? table_notes_to_json(rows) : NULL;
    return noted ? json_to_text(noted) : NULL;
}

static chunk chunk_of(const table *rows, const char *notes)
{
    return (chunk){(gint64)rows->first_row, (gint64)rows->rows, notes, rows->metrics,
                   rows->rows * rows->batch->metrics->len * sizeof(double)};
}

static void put(transaction *db, gint64 series, chunk stored, gint64 checksum)
{
    db_run(db, "REPLACE INTO chunks (series, " SERIES_CHUNK_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?)", "iiisbi", series,
           stored.first_row, stored.rows, stored.notes, stored.metrics, stored.size, checksum);
}

bool series_mend(store *store, gint64 series, const digest *rule, const table *rows, bool *mended, GError **error)
{
    g_autofree char *notes = notes_of(rows);
    chunk made = chunk_of(rows, notes);
    gint64 checksum = checksum_of(made);
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    *mended = !table_has_timeouts(rows) &&
              (db_integer(db, "SELECT 1 FROM series WHERE id = ? AND key = ?", "is", series, rule->text) ||
               db_integer(db, "SELECT 1 FROM chunks WHERE series = ? AND first_row = ? AND checksum = ?", "iii", series,
                          made.first_row, checksum));
    if (*mended)
        put(db, series, made, checksum);
    return db_finish(db, error);
}

bool series_withdraw(store *store, gint64 series, GError **error)
{
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    db_run(db, "UPDATE series SET key = NULL WHERE id = ?", "i", series);
    return db_finish(db, error);
}

bool series_append(store *store, gint64 series, const table *rows, bool *added, GError **error)
{
    g_autofree char *notes = notes_of(rows);
    chunk made = chunk_of(rows, notes);
    gint64 checksum = checksum_of(made);
    g_autoptr(transaction) db = store_write(store, WRITE_QUICKLY);
    /* A row that timed out might not do so again, so no later job is given its series. */
    *added = db_run(db,
                    "UPDATE series SET row_count = row_count + ?, bytes = bytes + ?, key = iif(?, NULL, key) WHERE id "
                    "= ? AND row_count = ?",
                    "iiiii", (gint64)rows->rows, (gint64)(made.size + (notes ? strlen(notes) : 0)),
                    (gint64)table_has_timeouts(rows), series, (gint64)rows->first_row);
    if (*added)
        put(db, series, made, checksum);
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
