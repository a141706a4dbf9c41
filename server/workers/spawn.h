/* Starting the worker program, which is built into this one. */
#pragma once

#include "base/digest.h"

#include <glib.h>
#include <sys/types.h>

/* Names the code that makes and measures rows. Rows from another version are never reused. */
const char *engine_version(void);

/* The child's descriptor n is `descriptors[n]`, or /dev/null where that is -1, and it has no others. It leads a process
 * group of its own, and dies with the calling thread. Gives -1 on failure. */
pid_t spawn_worker(const char *const *arguments, const int *descriptors, int descriptor_count, GError **error);

/* Kills the child's group, and gives the child's wait status. */
int spawn_reap(pid_t child);
