#include "store/sweep.h"

#include "store/connection.h"
#include "store/reserve.h"

/* A step frees about 4 MB, in some milliseconds. */
enum { STEPS_AT_ONCE = 4, STEP_BYTES = 4 << 20, PAUSE_MICROSECONDS = 1000 };

#define UNUSED_SERIES "NOT EXISTS (SELECT 1 FROM steps WHERE steps.series = series.id)"

static bool delete_some_rows(transaction *db)
{
    gint64 series = db_integer(db, "SELECT id FROM series WHERE " UNUSED_SERIES " ORDER BY id DESC", "");
    for (gint64 bytes = 0; series && bytes < STEP_BYTES;) {
        json_auto_t *last = db_row(db,
                                   "SELECT first_row, 1 + length(metrics) + coalesce(length(notes), 0) AS bytes"
                                   " FROM chunks WHERE series = ? ORDER BY first_row DESC",
                                   "i", series);
        if (!last)
            return db_run(db, "DELETE FROM series WHERE id = ?", "i", series) > 0;
        db_run(db, "DELETE FROM chunks WHERE series = ? AND first_row = ?", "ii", series,
               json_get_integer(last, "first_row", 0));
        bytes += json_get_integer(last, "bytes", 1);
    }
    return series != 0;
}

static bool delete_a_bundle(transaction *db)
{
    return db_run(db,
                  "DELETE FROM bundles WHERE hash = (SELECT hash FROM bundles"
                  " WHERE NOT EXISTS (SELECT 1 FROM versions WHERE bundle = hash)"
                  " AND NOT EXISTS (SELECT 1 FROM job_sources WHERE bundle = hash)"
                  " AND NOT EXISTS (SELECT 1 FROM map_files WHERE bundle = hash)"
                  " AND NOT EXISTS (SELECT 1 FROM steps WHERE bundle = hash))",
                  "") > 0;
}

/* Pages from the file's end move into the free ones by way of the log, so on a full disk only a few can at a time. */
static bool shrink_file(transaction *db, bool is_full)
{
    gint64 before = db_integer(db, "PRAGMA freelist_count", "");
    db_run(db, is_full ? "PRAGMA incremental_vacuum(16)" : "PRAGMA incremental_vacuum(128)", "");
    return db_integer(db, "PRAGMA freelist_count", "") < before;
}

static void checkpoint(store *store, int mode)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&store->writer_lock);
    sqlite3_wal_checkpoint_v2(store->writer->connection, NULL, mode, NULL, NULL);
}

/* Gives whether there may be more to do. */
static bool sweep_a_little(store *store)
{
    bool is_full = reserve_release_if_full(store);
    transaction *db = store_write(store, WRITE_QUICKLY);
    db_run(db, "UPDATE series SET key = NULL WHERE key IS NOT NULL AND " UNUSED_SERIES, "");
    bool has_swept = delete_some_rows(db) || delete_a_bundle(db) || shrink_file(db, is_full);
    has_swept = db_finish(db, NULL) && has_swept;
    db_release(db);
    /* The file shrinks only at a checkpoint. Short ones also keep each of them from holding up a write. */
    checkpoint(store, is_full ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_PASSIVE);
    reserve_take(store);
    return has_swept;
}

static void *keep_sweeping(void *data)
{
    store *store = data;
    for (int seen = 0; !atomic_compare_exchange_strong(&store->sweeps_asked, &seen, 0);)
        while (sweep_a_little(store))
            g_usleep(PAUSE_MICROSECONDS);
    return NULL;
}

void store_sweep(store *store)
{
    for (int step = 0; step < STEPS_AT_ONCE; step++)
        if (!sweep_a_little(store))
            return;
    if (atomic_fetch_add(&store->sweeps_asked, 1) == 0)
        g_thread_unref(g_thread_new("sweep", keep_sweeping, store));
}

bool db_finish_and_sweep(transaction **db, GError **error)
{
    store *store = (*db)->store;
    bool is_finished = db_finish(*db, error);
    g_clear_pointer(db, db_release);
    if (is_finished)
        store_sweep(store);
    return is_finished;
}
