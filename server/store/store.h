/* The database. All SQL lives in this folder, and runs inside a transaction:
 *
 *     g_autoptr(transaction) db = store_write(store, WRITE_DURABLY);
 *     db_run(db, "UPDATE jobs SET name = ? WHERE id = ?", "ss", name, id);
 *     return db_finish(db, error);
 *
 * After a statement fails the later ones do nothing, and db_finish reports the failure. A transaction that is not
 * finished is rolled back. Any thread may use the store, but for the event loop's. */
#pragma once

#include "base/json.h"

#include <sqlite3.h>

typedef struct store store;
typedef struct transaction transaction;

/* The database's other files begin with its name. */
#define STORE_FILE_NAME "rangefinder.db"

typedef enum store_user { STORE_FOR_SERVER, STORE_FOR_COMMAND } store_user;

/* Makes the folder and the database if need be, and applies the migrations. A store lasts as long as the program. */
store *store_open(const char *folder, store_user user, GError **error);

/* As the program ends: moves all work into the one file, and holds up any later write for good. */
bool store_close(store *store, GError **error);

/* Each kind survives the death of the process, and all but a quick write are sure to survive a power cut. The last is
 * for what it takes to clear a full disk: signing in, and deleting. */
typedef enum durability { WRITE_DURABLY, WRITE_QUICKLY, WRITE_EVEN_IF_FULL } durability;

transaction *store_read(store *store);
transaction *store_write(store *store, durability durability);

/* `sql` must be a string constant. `types` has a letter for each argument: i for gint64, s for text, j for a json_t,
 * and b for a pointer and a size_t. NULL is bound as NULL, and so is 0 for the letter n, which is otherwise like i. */

/* Gives the number of rows changed. */
int db_run(transaction *db, const char *sql, const char *types, ...);

/* Rows as objects, without their NULL columns. A column named "x:json" is parsed, and becomes the member x. */
json_t *db_rows(transaction *db, const char *sql, const char *types, ...);

/* The first row or NULL; its first column or 0; or the statement, standing on it, for reading blobs. */
json_t *db_row(transaction *db, const char *sql, const char *types, ...);
gint64 db_integer(transaction *db, const char *sql, const char *types, ...);
sqlite3_stmt *db_first(transaction *db, const char *sql, const char *types, ...);

bool db_finish(transaction *db, GError **error);

/* Finishes, and gives `result`; or frees that and gives NULL. */
json_t *db_finish_with(transaction *db, json_t *result, GError **error);

void db_release(transaction *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(transaction, db_release)

gint64 store_now(void);
