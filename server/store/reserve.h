/* Room on the disk that a server holds back in a file, because even deleting takes some: it is written to SQLite's log
 * first, and the log must be moved into the database before it can shrink. */
#pragma once

#include "store/store.h"

/* Holds the room, if the disk can spare it. */
void reserve_take(const store *store);

/* Gives the room up if the disk has less than that left. Gives whether it is so short. */
bool reserve_release_if_full(const store *store);

/* How many pages the log may gather, for the reserve to be enough to move them. */
int reserve_log_pages(const store *store);
