/* Saving to a workspace's library. */
#pragma once

#include "jobs/job.h"

/* As versions_save. Each mix that holds an earlier version of the source gets a new version too, and watchers of the
 * library are told. */
json_t *library_save(const services *services, gint64 workspace, gint64 person, const char *name, bundle *files,
                     GError **error);
