/* The executor that sends the workers' tasks to other machines. A task that does not come back is done here, so NATS
 * can only ever make a run faster. */
#pragma once

#include "execution/scheduler.h"

bool nats_dispatcher_start(scheduler *scheduler, const char *url, GError **error);
