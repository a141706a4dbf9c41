/* Deleting the rows and the sources' bytes that nothing refers to any more, and giving their space back. */
#pragma once

#include "store/store.h"

/* Finishes a transaction that has deleted something, lets go of it, and sweeps. What does not go in a moment goes on
 * another thread, in steps between which others can write. */
bool db_finish_and_sweep(transaction **db, GError **error);

/* For what an earlier start left. */
void store_sweep(store *store);
