/* Starting the worker program, which is built into this one. */
#pragma once

#include "base/digest.h"
#include "execution/subprocess.h"

/* Changes whenever the code that makes rows does. */
const char *engine_version(void);

/* Starts a worker that serves a source, and talks over a socket. worker/protocol.h has the descriptors. */
bool spawn_worker(subprocess *child, int row_buffer, int bundle, GError **error);

/* Runs a command confined to a folder. All that it prints comes as its output. */
bool spawn_confined(subprocess *child, char **folder_and_command, GError **error);
