/* The daemon's side: lending the pool's tasks to other machines. A task that does not come back is done here, so NATS
 * can only ever make a run faster. */
#pragma once

#include "workers/pool.h"

bool nats_dispatcher_start(pool *pool, const char *url, GError **error);
