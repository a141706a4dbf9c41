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

static bool try_sweeping(store *store, durability durability, bool *has_swept)
{
    g_autoptr(transaction) db = store_write(store, durability);
    db_run(db, "UPDATE series SET key = NULL WHERE key IS NOT NULL AND " UNUSED_SERIES, "");
    bool has_found = delete_some_rows(db) || delete_a_bundle(db) ||
                     shrink_file(db, store->is_using_reserve || reserve_is_needed(store));
    if (!db_finish(db, NULL))
        return false;
    *has_swept = has_found;
    /* The file shrinks only at a checkpoint. Short ones also keep each of them from holding up a write. */
    store_checkpoint(store);
    reserve_take(store);
    return true;
}

/* Gives whether there may be more to do. The log's own room is nearly always enough, and the reserve is kept while it
 * is: whatever filled the disk would take that too. */
static bool sweep_a_little(store *store)
{
    bool has_swept = false;
    if (!try_sweeping(store, WRITE_QUICKLY, &has_swept))
        try_sweeping(store, WRITE_EVEN_IF_FULL, &has_swept);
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
