/* Jobs as they are stored. A record is {id, workspace, person, name, kind, options, engine, state, outcome, created,
 * sources: [{name, version, hash}]}, and a single one also has `result`. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

/* `bundles` has one for each of the record's sources. */
bool job_records_add(store *store, const json_t *record, bundle *const *bundles, GError **error);

bool job_records_set_state(store *store, const char *id, const char *state, const json_t *outcome, const json_t *result,
                           GError **error);
bool job_records_requeue(store *store, const char *id, GError **error);
bool job_records_rename(store *store, const char *id, const char *name, GError **error);
bool job_records_delete(store *store, const char *id, GError **error);

/* Drops the job's rows if another version of the engine made them. */
bool job_records_adopt(store *store, const char *id, const char *engine, GError **error);

json_t *job_records_get(store *store, const char *id, GError **error);

/* Newest first. */
json_t *job_records_list(store *store, gint64 workspace, gint64 limit, gint64 offset, GError **error);

/* [{id}] of the jobs that were queued or running when the server last stopped, oldest first. */
json_t *job_records_unfinished(store *store, GError **error);
