/* A workspace's library of sources. */
#pragma once

#include "jobs/job.h"

/* As versions_save. Each mix that holds an earlier version of the source gets a new version too, and watchers of the
 * library are told. */
json_t *library_save(const services *services, gint64 workspace, gint64 person, const char *name, bundle *files,
                     const char *based_on, GError **error);

/* Sets the error for a name that is neither bundled nor among `saved`, [{name}], which may be NULL. */
void library_refuse_unknown(const char *name, json_t *saved, const char *noun, GError **error);
