#include "store/backup.h"

#include "base/error.h"
#include "base/memory_file.h"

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

bool backup_write(const char *folder, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_INPUT, "%s is there already. Name a new file.", path);
    g_autofree char *database = g_build_filename(folder, "rangefinder.db", NULL);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    g_auto(descriptor) file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail(error, ERROR_INPUT, "Cannot write %s: %s.", path, g_strerror(errno));
    bool written = copy_into(database, draft, error) &&
                   ((fsync(file) == 0 && rename(draft, path) == 0) ||
                    fail(error, ERROR_INPUT, "Cannot write %s: %s.", path, g_strerror(errno)));
    if (!written)
        unlink(draft);
    return written;
}
