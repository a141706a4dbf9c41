/* A file that holds some of the disk, so that work can be deleted when the disk is full: deleting writes to the log.
 * It is let go for one write at a time, and taken back before any other can use the room. */
#pragma once

#include "store/store.h"

/* Takes as much of it as the disk has. */
void reserve_take(const store *store);

/* Whether the disk is nearly full. */
bool reserve_is_needed(const store *store);

/* Gives whether it was let go. */
bool reserve_release_if_full(const store *store);

/* Keeps the log small enough for the reserve to make room for its pages. */
void reserve_limit_log(const store *store);
