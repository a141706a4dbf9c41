#include "store/backup.h"

#include "base/error.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "model/bundle.h"
#include "store/series.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 30000 };

static bool copy_into(const char *database, const char *draft, GError **error)
{
    sqlite3 *connection = NULL;
    char *statement = sqlite3_mprintf("VACUUM INTO %Q", draft);
    bool copied = sqlite3_open_v2(database, &connection, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
                  sqlite3_busy_timeout(connection, BUSY_MILLISECONDS) == SQLITE_OK &&
                  sqlite3_exec(connection, statement, NULL, NULL, NULL) == SQLITE_OK;
    if (!copied)
        g_set_error(error, error_domain(), ERROR_INPUT, "Cannot copy %s: %s.", database, sqlite3_errmsg(connection));
    sqlite3_free(statement);
    sqlite3_close(connection);
    return copied;
}

static bool is_never_sound(sqlite3_stmt *row)
{
    return false;
}

static bool is_sound_bundle(sqlite3_stmt *row)
{
    g_autoptr(GBytes) packed = g_bytes_new_static(sqlite3_column_blob(row, 1), (gsize)sqlite3_column_bytes(row, 1));
    g_autoptr(bundle) files = bundle_unpack(packed, true);
    return files && g_strcmp0(files->hash.text, (const char *)sqlite3_column_text(row, 0)) == 0;
}

static const struct {
    const char *what, *sql;
    bool (*is_sound)(sqlite3_stmt *row);
} CHECKS[] = {
    {"batches of rows that are damaged", "SELECT " SERIES_CHUNK_COLUMNS " FROM chunks", series_chunk_is_sound},
    {"tables that lack rows",
     "SELECT 1 FROM series WHERE id IN (SELECT series FROM steps)"
     " AND row_count != (SELECT total(row_count) FROM chunks WHERE series = id)",
     is_never_sound},
    {"sources that are damaged", "SELECT hash, packed FROM bundles", is_sound_bundle},
};

/* The copy is read, since that is what must be right. One of an earlier format has no checksums to be asked for. */
static bool check_copy(const char *path, GError **error)
{
    sqlite3 *connection = NULL;
    sqlite3_open_v2(path, &connection, SQLITE_OPEN_READONLY, NULL);
    g_autoptr(GString) damage = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        sqlite3_stmt *rows = NULL;
        sqlite3_prepare_v2(connection, CHECKS[i].sql, -1, &rows, NULL);
        guint64 count = 0;
        while (rows && sqlite3_step(rows) == SQLITE_ROW)
            count += !CHECKS[i].is_sound(rows);
        sqlite3_finalize(rows);
        if (count > 0)
            g_string_append_printf(damage, "\n  %s: %s", CHECKS[i].what, count_text(count).text);
    }
    sqlite3_close(connection);
    return damage->len == 0 || fail(error, ERROR_ENVIRONMENT,
                                    "%s was written, but the database has damage, so keep your earlier backups:%s\n"
                                    "A server makes damaged rows again when they are read, where their source allows.",
                                    path, damage->str);
}

bool backup_write(const char *folder, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "%s is there already. Name a new file.", path);
    g_autofree char *database = g_build_filename(folder, STORE_FILE_NAME, NULL);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    g_auto(descriptor) file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail(error, ERROR_INPUT, "Cannot write %s: %s.", path, g_strerror(errno));
    bool written = copy_into(database, draft, error) &&
                   ((fsync(file) == 0 && rename(draft, path) == 0) ||
                    fail(error, ERROR_INPUT, "Cannot write %s: %s.", path, g_strerror(errno)));
    if (!written)
        unlink(draft);
    return written && check_copy(path, error);
}
