#include "store/connection.h"

#include "base/assets.h"
#include "base/error.h"
#include "store/reserve.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_IDLE_READERS = 8, BUSY_MILLISECONDS = 30000 };

/* Large pages suit chunks of rows. These take effect only in a new database. */
static const char FIRST_SETTINGS[] =
    "PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;";

static const char WRITER_SETTINGS[] =
    "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST;";

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static transaction *connect_to(store *store)
{
    transaction *db = g_new0(transaction, 1);
    db->store = store;
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    db->in_use = g_ptr_array_new();
    if (sqlite3_open_v2(store->path, &db->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        db_note_failure(db);
    sqlite3_busy_timeout(db->connection, BUSY_MILLISECONDS);
    return db;
}

static void disconnect(transaction *db)
{
    g_hash_table_unref(db->statements);
    g_ptr_array_unref(db->in_use);
    sqlite3_close(db->connection);
    g_clear_error(&db->error);
    g_free(db);
}

transaction *store_read(store *store)
{
    transaction *db = g_async_queue_try_pop(store->idle_readers);
    if (!db)
        db = connect_to(store);
    db_run(db, "BEGIN", "");
    return db;
}

void store_checkpoint(store *store)
{
    sqlite3_wal_checkpoint_v2(store->writer->connection, NULL,
                              reserve_is_needed(store) ? SQLITE_CHECKPOINT_RESTART : SQLITE_CHECKPOINT_PASSIVE, NULL,
                              NULL);
}

transaction *store_write(store *store, durability durability)
{
    g_mutex_lock(&store->writer_lock);
    store->is_using_reserve = durability == WRITE_EVEN_IF_FULL && reserve_release_if_full(store);
    if (store->is_using_reserve)
        store_checkpoint(store);
    db_script(store->writer, durability == WRITE_QUICKLY ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL");
    db_run(store->writer, "BEGIN IMMEDIATE", "");
    return store->writer;
}

static void reset_statements(transaction *db)
{
    for (guint i = 0; i < db->in_use->len; i++)
        sqlite3_reset(db->in_use->pdata[i]);
    g_ptr_array_set_size(db->in_use, 0);
}

bool db_finish(transaction *db, GError **error)
{
    reset_statements(db);
    db_run(db, "COMMIT", "");
    if (db->error)
        g_propagate_error(error, g_error_copy(db->error));
    return !db->error;
}

json_t *db_finish_with(transaction *db, json_t *result, GError **error)
{
    if (db_finish(db, error))
        return result;
    json_decref(result);
    return NULL;
}

void db_release(transaction *db)
{
    reset_statements(db);
    if (!sqlite3_get_autocommit(db->connection))
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    store *store = db->store;
    if (db == store->writer) {
        g_clear_error(&db->error);
        if (store->is_using_reserve)
            reserve_take(store);
        g_mutex_unlock(&store->writer_lock);
    } else if (db->error || g_async_queue_length(store->idle_readers) >= MOST_IDLE_READERS) {
        disconnect(db);
    } else {
        g_async_queue_push_front(store->idle_readers, db);
    }
}

gint64 store_now(void)
{
    return g_get_real_time() / G_TIME_SPAN_MILLISECOND;
}

static GPtrArray *list_migrations(void)
{
    GPtrArray *scripts = g_ptr_array_new();
    for (const asset *each = ASSETS; each->name; each++)
        if (asset_name_in(each, "migrations/"))
            g_ptr_array_add(scripts, (char *)each->start);
    return scripts;
}

/* Only reads, so that a database which is refused is left as it was. */
static bool check_version(store *store, guint known, GError **error)
{
    g_autoptr(transaction) db = store_read(store);
    gint64 version = db_integer(db, "PRAGMA user_version", "");
    if (!db_finish(db, error))
        return false;
    return version <= known || fail(error, ERROR_INPUT,
                                    "it was written by a newer Rangefinder (its format is %ld, and this one knows up "
                                    "to %u). Upgrade Rangefinder to open it.",
                                    version, known);
}

static bool migrate(store *store, const GPtrArray *scripts, GError **error)
{
    store->writer = connect_to(store);
    db_script(store->writer, WRITER_SETTINGS);
    reserve_limit_log(store);
    g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
    for (gint64 version = db_integer(db, "PRAGMA user_version", ""); version < scripts->len; version++) {
        g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %ld", version + 1);
        reset_statements(db);
        db_script(db, scripts->pdata[version]);
        db_script(db, stamp);
    }
    return db_finish(db, error);
}

/* People's work is private, so the file is made here, with its own permissions, and not by SQLite. It gets its name
 * only once it is a database, so that an empty file of that name always means a loss. */
static bool create_file(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0)
        return status.st_size > 0 || fail(error, ERROR_INPUT,
                                          "it is empty, as after a copy that failed. Put a backup in its place, or "
                                          "delete it to start with nothing.");
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0 || close(file) != 0)
        return fail(error, ERROR_INPUT, "%s.", g_strerror(errno));
    transaction *db = connect_to(&(store){draft});
    db_script(db, FIRST_SETTINGS);
    bool is_made = !db->error || fail(error, ERROR_INPUT, "%s", db->error->message);
    disconnect(db);
    /* Another command may be making one too. Not every file system has links. */
    if (is_made && link(draft, path) != 0 && errno != EEXIST && rename(draft, path) != 0)
        is_made = fail(error, ERROR_INPUT, "%s.", g_strerror(errno));
    unlink(draft);
    return is_made;
}

/* A server would resume another process's unfinished jobs, and never hear of their progress. Commands may share a
 * folder with each other. The lock lasts as long as the process. */
static bool lock_folder(const char *folder, store_user user, GError **error)
{
    int locked = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (locked < 0)
        return fail(error, ERROR_INPUT, "Cannot open %s: %s.", folder, g_strerror(errno));
    if (flock(locked, (user == STORE_FOR_SERVER ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
        return true;
    close(locked);
    return fail(error, ERROR_INPUT,
                user == STORE_FOR_SERVER
                    ? "Another server or command is using %s. Stop it, or choose another folder with --data."
                    : "A server is using %s. Send the command to it with --server, in place of --data.",
                folder);
}

store *store_open(const char *folder, store_user user, GError **error)
{
    if (!lock_folder(folder, user, error))
        return NULL;
    store *opened = g_new0(store, 1);
    opened->path = g_build_filename(folder, STORE_FILE_NAME, NULL);
    opened->is_for_server = user == STORE_FOR_SERVER;
    opened->idle_readers = g_async_queue_new_full((GDestroyNotify)disconnect);
    g_autoptr(GPtrArray) scripts = list_migrations();
    reserve_release_if_full(opened);
    if (create_file(opened->path, error) && check_version(opened, scripts->len, error) &&
        migrate(opened, scripts, error)) {
        reserve_take(opened);
        return opened;
    }
    g_prefix_error(error, "Cannot open %s: ", opened->path);
    g_clear_pointer(&opened->writer, disconnect);
    g_async_queue_unref(opened->idle_readers);
    g_free(opened->path);
    g_free(opened);
    return NULL;
}

bool store_close(store *store, GError **error)
{
    /* It is never let go, so that nothing is acknowledged that the file does not have. */
    g_mutex_lock(&store->writer_lock);
    reserve_release_if_full(store);
    sqlite3 *connection = store->writer->connection;
    /* Where commands share the folder, the last of them to end does it. */
    int outcome = sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return outcome == SQLITE_OK || (outcome == SQLITE_BUSY && !store->is_for_server) ||
           fail(error, ERROR_ENVIRONMENT, "The latest work is only in %s-wal (%s). Keep that with the database.",
                store->path, sqlite3_errmsg(connection));
}
