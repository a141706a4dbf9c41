/* Keeps the owner's library in step with the files and folders that were given to `serve`. */
#pragma once

#include "jobs/job.h"

/* Saves each source now, and again whenever its files change. A folder with generators at its top holds several
 * sources: each generator and each inner folder is a source; any other folder is one source. */
bool watcher_start(const services *services, const GPtrArray *paths, GError **error);
