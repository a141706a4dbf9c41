/* Another machine's side: taking tasks from the queue, and doing them in confined workers as the daemon would. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* It works on threads of its own until the process ends. */
bool nats_worker_start(const char *url, int slots, GError **error);
