/* Running statements: binding their arguments, and reading their rows. */
#include "base/error.h"
#include "store/connection.h"

#include <errno.h>
#include <string.h>

void db_note_failure(transaction *db)
{
    if (db->error)
        return;
    bool is_full =
        sqlite3_errcode(db->connection) == SQLITE_FULL ||
        (sqlite3_errcode(db->connection) == SQLITE_IOERR && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG));
    g_set_error(&db->error, error_domain(), ERROR_ENVIRONMENT,
                is_full ? "The server's disk is full, so nothing was stored (%s)." : "The database failed: %s.",
                sqlite3_errmsg(db->connection));
}

void db_script(transaction *db, const char *sql)
{
    if (!db->error && sqlite3_exec(db->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        db_note_failure(db);
}

static int bind_argument(sqlite3_stmt *statement, int place, char type, va_list *arguments)
{
    if (type == 'i' || type == 'n') {
        gint64 number = va_arg(*arguments, gint64);
        return type == 'n' && number == 0 ? sqlite3_bind_null(statement, place)
                                          : sqlite3_bind_int64(statement, place, number);
    }
    const void *value = va_arg(*arguments, const void *);
    if (type == 'b')
        return sqlite3_bind_blob64(statement, place, value, va_arg(*arguments, size_t), SQLITE_STATIC);
    if (type == 'j' && value)
        return sqlite3_bind_text(statement, place, json_to_text(value), -1, g_free);
    return sqlite3_bind_text(statement, place, value, -1, SQLITE_TRANSIENT);
}

static bool step(transaction *db, sqlite3_stmt *statement)
{
    int outcome = sqlite3_step(statement);
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE)
        db_note_failure(db);
    return outcome == SQLITE_ROW;
}

/* Gives the statement if it has a first row. */
static sqlite3_stmt *start(transaction *db, const char *sql, const char *types, va_list *arguments)
{
    if (db->error)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement) {
        if (sqlite3_prepare_v3(db->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) != SQLITE_OK) {
            db_note_failure(db);
            return NULL;
        }
        g_hash_table_insert(db->statements, (char *)sql, statement);
    }
    sqlite3_reset(statement);
    g_ptr_array_add(db->in_use, statement);
    for (int i = 0; types[i]; i++)
        if (bind_argument(statement, i + 1, types[i], arguments) != SQLITE_OK)
            db_note_failure(db);
    return !db->error && step(db, statement) ? statement : NULL;
}

#define START(statement)                                                \
    va_list arguments;                                                  \
    va_start(arguments, types);                                         \
    sqlite3_stmt *const(statement) = start(db, sql, types, &arguments); \
    va_end(arguments)

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        const char *name = sqlite3_column_name(statement, column);
        size_t name_length = strcspn(name, ":");
        json_t *value = NULL;
        if (sqlite3_column_type(statement, column) == SQLITE_INTEGER)
            value = json_integer(sqlite3_column_int64(statement, column));
        else if (sqlite3_column_type(statement, column) == SQLITE_FLOAT)
            value = json_measure(sqlite3_column_double(statement, column));
        else if (sqlite3_column_type(statement, column) == SQLITE_TEXT) {
            const char *text = (const char *)sqlite3_column_text(statement, column);
            value = name[name_length] ? json_loads(text, JSON_DECODE_ANY, NULL) : json_text(text);
        }
        if (value)
            json_object_setn_new(row, name, name_length, value);
    }
    return row;
}

int db_run(transaction *db, const char *sql, const char *types, ...)
{
    START(statement);
    while (statement && step(db, statement))
        continue;
    return db->error ? 0 : sqlite3_changes(db->connection);
}

json_t *db_rows(transaction *db, const char *sql, const char *types, ...)
{
    START(statement);
    json_t *rows = json_array();
    for (bool more = statement != NULL; more; more = step(db, statement))
        json_array_append_new(rows, read_row(statement));
    return rows;
}

json_t *db_row(transaction *db, const char *sql, const char *types, ...)
{
    START(statement);
    return statement ? read_row(statement) : NULL;
}

gint64 db_integer(transaction *db, const char *sql, const char *types, ...)
{
    START(statement);
    return statement ? sqlite3_column_int64(statement, 0) : 0;
}

sqlite3_stmt *db_first(transaction *db, const char *sql, const char *types, ...)
{
    START(statement);
    return statement;
}
