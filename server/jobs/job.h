/* A job: an analysis with its sources and options, and how far it has got. */
#pragma once

#include "analyses/analysis.h"
#include "jobs/quotas.h"
#include "jobs/run_table.h"
#include "jobs/spot_check.h"
#include "workers/hosted.h"

/* What all jobs share. */
typedef struct workshop {
    pool *pool;
    store *store; /* NULL if nothing is kept */
    quotas *quotas;
    /* Is told, on any thread, the address of whatever has changed, such as "/api/jobs/ID". May be NULL. */
    void (*announce)(const char *address, void *context);
    void *context;
} workshop;

void workshop_announce(const workshop *workshop, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* How long to wait for a job that has been told to stop. */
enum { JOB_STOP_SECONDS = 10 };

typedef enum job_state { JOB_QUEUED, JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED, JOB_PAUSED } job_state;

/* A source by the name that people know it by. */
typedef struct named_source {
    char *name;
    gint64 version; /* 0 if it is not from the library */
    bundle *files;
} named_source;

/* Takes its own hold on `files`. */
named_source *named_source_new(const char *name, gint64 version, bundle *files);

/* Adds a Lua script's metrics to the source. */
void named_source_add(named_source *source, const named_source *script);

void named_source_free(named_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(named_source, named_source_free)

/* `source` names the table that the rows are of. Giving false stops the job. */
typedef bool rows_watcher(const char *source, table *rows, void *context, GError **error);

typedef struct job_order {
    const analysis *analysis;
    json_t *options;    /* checked */
    GPtrArray *sources; /* of named_source */
    const char *name;
    gint64 person, workspace;
    /* A preview goes ahead of stored jobs, is never stored, and lives only while someone holds it. */
    bool is_preview;
    /* Optional: is also given the rows of the job's tables, on the job's thread. */
    rows_watcher *on_rows;
    void *context;
} job_order;

typedef struct job {
    const workshop *workshop;
    char *id;
    gint64 person, workspace;
    bool is_preview;
    rows_watcher *on_rows;
    void *context;
    atomic_bool cancelled;
    atomic_bool is_pausing;  /* it is being cancelled only for now */
    atomic_uint queue_place; /* among its person's waiting jobs, from 1 */

    GPtrArray *subjects; /* of job_subject; only for the thread that prepares or runs the job */

    GMutex lock; /* guards the rest */
    GCond changed;
    json_t *record; /* as store/job_records.h has it, less what the fields below hold */
    job_state state;
    size_t done, total;
    size_t measured; /* of the rows done, those that did not come from the store */
    bool measuring;
    gint64 started_at, announced_at;
    bool has_untold_progress;
    const char *waiting_for; /* the name of a program that is not running */
    json_t *partial;
    json_t *remarks;
    GPtrArray *tables; /* of run_table; NULL until a stored job's are first wanted */
} job;

typedef struct job_subject {
    subject subject; /* first, so that an analysis's pointer leads back here */
    hosted *hosted;
    spot_check check;
} job_subject;

/* Takes the record. */
job *job_from_record(const workshop *workshop, json_t *record);

/* The store that holds this job, or NULL. */
store *job_store(const job *job);

static inline bool job_state_is_final(job_state state)
{
    return state >= JOB_DONE;
}

job_state job_get_state(job *job);
claim job_claim(job *job, bool urgent);

/* What GET /api/jobs/ID answers. A brief one has no result. */
json_t *job_to_json(job *job, bool brief);

/* One of the job's tables, which lasts as long as the job. */
run_table *job_table(job *job, size_t index, GError **error);
size_t job_table_count(job *job);

/* For the job's own thread. Watchers are told of progress at most a few dozen times a second. */
void job_begin(job *job);
void job_progressed(job *job);

/* While it waits: tells of any progress that came too soon after the last. */
void job_catch_up(job *job);

/* Adds a sentence to the job's remarks, unless they have it. */
void job_remark(job *job, const char *sentence);

void job_set_waiting_for(job *job, const char *name);

/* Gives false if the store could not record it. */
bool job_end(job *job, json_t *result, const GError *error);

/* False for a job that has only just begun, whose first few rows would show as a flicker. */
bool job_has_announced_progress(job *job);

/* Tells the job's watchers, and the watchers of the list of jobs, to look again. */
void job_announce(const job *job);

/* Waits for the job to end, or if `or_measuring` for it to need a worker. Gives false if the time ran out. */
bool job_wait(job *job, double seconds, bool or_measuring);

job *job_ref(job *job);
void job_unref(job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job, job_unref)
