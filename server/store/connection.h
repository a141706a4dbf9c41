/* What the store's own machinery shares. A transaction is a connection, on loan from the store. */
#pragma once

#include "store/store.h"

#include <stdatomic.h>

struct store {
    char *path;
    GAsyncQueue *idle_readers;
    GMutex writer_lock; /* SQLite's own way of waiting for a lock is to sleep */
    transaction *writer;
    bool is_for_server;
    bool is_using_reserve;   /* for the write under way */
    atomic_int sweeps_asked; /* since the sweeping thread began; 0 while there is none */
};

struct transaction {
    store *store;
    sqlite3 *connection;
    GHashTable *statements; /* by the address of their SQL */
    GPtrArray *in_use;
    GError *error;
};

/* Moves the log's pages into the database. On a full disk it waits for readers, so that the log's room can be used
 * again. The caller holds the writer's lock. */
void store_checkpoint(store *store);

/* Records SQLite's last error, unless there is an earlier one. */
void db_note_failure(transaction *db);

/* Runs any number of statements that take no arguments. */
void db_script(transaction *db, const char *sql);
