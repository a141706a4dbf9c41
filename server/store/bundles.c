#include "store/bundles.h"

#include "base/error.h"

void bundles_put(transaction *db, const bundle *files)
{
    if (!db_integer(db, "SELECT 1 FROM bundles WHERE hash = ?", "s", files->hash.text))
        db_run(db, "INSERT INTO bundles (hash, packed) VALUES (?, ?)", "sb", files->hash.text,
               g_bytes_get_data(files->packed, NULL), g_bytes_get_size(files->packed));
}

bundle *bundles_get(store *store, const char *hash, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    sqlite3_stmt *row = db_first(db, "SELECT packed FROM bundles WHERE hash = ?", "s", hash);
    g_autoptr(GBytes) packed =
        row ? g_bytes_new(sqlite3_column_blob(row, 0), (gsize)sqlite3_column_bytes(row, 0)) : NULL;
    if (!db_finish(db, error))
        return NULL;
    if (!packed)
        return fail_null(error, ERROR_NOT_FOUND, "That source has been deleted.");
    g_autoptr(bundle) files = bundle_unpack(packed, true);
    return files && g_str_equal(files->hash.text, hash)
               ? g_steal_pointer(&files)
               : fail_null(
                     error, ERROR_ENVIRONMENT,
                     "The stored copy of that source is damaged. Restore a backup, or delete it and save it again.");
}
