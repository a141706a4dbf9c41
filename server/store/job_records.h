/* Jobs as they are stored. */
#pragma once

#include "model/bundle.h"
#include "store/store.h"

typedef struct job_record_source {
    char *name;
    gint64 version; /* 0 if it is not from the library */
    digest hash;
} job_record_source;

typedef struct job_record {
    char *id, *name, *kind, *state;
    gint64 workspace, person, created;
    json_t *options;
    json_t *view;    /* {page, query}, if it was started from the client */
    GArray *sources; /* of job_record_source */
    json_t *outcome; /* once it has ended: its progress, remarks and error, as a reply has them */
    json_t *result;
} job_record;

/* A queued one, with no sources. */
job_record *job_record_new(const char *id, const char *name, const char *kind, json_t *options);
void job_record_add_source(job_record *record, const char *name, gint64 version, const char *hash);
void job_record_free(job_record *record);

static inline const job_record_source *job_record_source_at(const job_record *record, size_t position)
{
    return &g_array_index(record->sources, job_record_source, position);
}

/* `bundles` has one for each of the record's sources. */
bool job_records_add(store *store, const job_record *record, const char *engine, bundle *const *bundles,
                     GError **error);

bool job_records_set_state(store *store, const char *id, const char *state, const json_t *outcome, const json_t *result,
                           GError **error);
bool job_records_requeue(store *store, const char *id, GError **error);
bool job_records_rename(store *store, const char *id, const char *name, GError **error);
bool job_records_delete(store *store, const char *id, GError **error);

/* Drops the job's rows if another version of the engine made them. */
bool job_records_adopt(store *store, const char *id, const char *engine, GError **error);

job_record *job_records_get(store *store, const char *id, GError **error);

/* Newest first, and without their results. The caller frees each. */
GPtrArray *job_records_list(store *store, gint64 workspace, gint64 limit, gint64 offset, GError **error);

/* [{id}] of the jobs that were queued or running when the server last stopped, oldest first. */
json_t *job_records_unfinished(store *store, GError **error);
