/* A job: an analysis with its sources and options, and how far it has got. */
#pragma once

#include "analyses/analysis.h"
#include "execution/loaded_source.h"
#include "jobs/quotas.h"
#include "jobs/run_table.h"
#include "jobs/spot_check.h"
#include "store/job_records.h"

/* What all jobs share. */
typedef struct services {
    scheduler *scheduler;
    store *store; /* NULL if nothing is kept */
    quotas *quotas;
    /* Is told, on any thread, the address of whatever has changed, such as "/api/jobs/ID". May be NULL. */
    void (*announce)(const char *address, void *context);
    void *context;
} services;

/* Starts the scheduler and the workers. With a store, people's time counts toward their quotas. */
void services_start(services *services, int workers, size_t memory_budget);

/* Announcing this, with a job's id after it, says that the job has ended. */
#define JOB_ENDED_TOPIC "ended/"

void services_announce(const services *services, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* How long to wait for a job that has been told to stop. */
enum { JOB_STOP_SECONDS = 10 };

/* A preview's first rows go ahead of other work. The rest refine it as capacity allows. */
enum { URGENT_ROWS = 512 };

typedef enum job_state { JOB_QUEUED, JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED, JOB_PAUSED } job_state;

/* A source by the name that people know it by. */
typedef struct named_bundle {
    char *name;
    gint64 version; /* 0 if it is not from the library */
    bundle *files;
} named_bundle;

/* Takes its own hold on `files`. */
named_bundle *named_bundle_new(const char *name, gint64 version, bundle *files);

/* Adds a Lua script's metrics to the source. */
void named_bundle_add(named_bundle *source, const named_bundle *script);

void named_bundle_free(named_bundle *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(named_bundle, named_bundle_free)

/* `source` names the table that the rows are of. Giving false stops the job. */
typedef bool rows_watcher(const char *source, table *rows, void *context, GError **error);

typedef struct job_order {
    const analysis *analysis;
    json_t *options;    /* checked */
    GPtrArray *sources; /* of named_bundle */
    const char *name;
    gint64 person, workspace;
    /* A preview goes ahead of stored jobs, is never stored, and lives only while someone holds it. */
    bool is_preview;
    /* Optional: is also given the rows of the job's tables, on the job's thread. */
    rows_watcher *on_rows;
    void *context;
    json_t *view; /* optional: the client's, which is stored with it */
} job_order;

typedef struct job {
    const services *services;
    const char *id; /* the record's */
    gint64 person, workspace;
    bool is_preview;
    rows_watcher *on_rows;
    void *context;
    atomic_bool cancelled;
    atomic_bool is_pausing;  /* it is being cancelled only for now */
    atomic_uint queue_place; /* among its person's waiting jobs, from 1 */

    _Atomic(const char *) waiting_for; /* the name of a program that is not running */
    void (*on_waiting)(void *owner);   /* is called on the job's thread when it begins to wait for one */
    void *owner;

    GPtrArray *sources; /* of job_source; only for the thread that prepares or runs the job */

    GMutex lock; /* guards the rest */
    GCond changed;
    job_record *record; /* only its name, outcome and result ever change, and the rest needs no lock */
    job_state state;
    size_t done, total, announced_rows;
    size_t measured; /* of the rows done, those that did not come from the store */
    bool measuring;
    gint64 started_at, announced_at;
    bool has_untold_progress;
    json_t *partial;
    json_t *remarks;
    GPtrArray *tables; /* of run_table; NULL until a stored job's are first wanted */
} job;

typedef struct job_source {
    study_source source; /* first, so that an analysis's pointer leads back here */
    loaded_source *loaded_source;
    spot_check check;
} job_source;

/* Takes the record. */
job *job_from_record(const services *services, job_record *record);

/* The store that holds this job, or NULL. */
store *job_store(const job *job);

static inline bool job_state_is_final(job_state state)
{
    return state >= JOB_DONE;
}

job_state job_get_state(job *job);
requester job_requester(job *job, bool urgent);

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

/* The same, with the name in front if the job has several sources. */
void job_remark_on_source(job *job, const char *source_name, const char *sentence);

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
