/* A source that is ready for workers: compiled, described, and with what has been learned of its speed. The most
 * recently used are remembered, so that each is compiled once. */
#pragma once

#include "analyses/sampler.h"
#include "execution/scheduler.h"

typedef struct loaded_source {
    scheduler *scheduler;
    bundle *files;
    bundle *prepared;
    executor *executor; /* the one that makes its rows */
    description *about;
    digest maker;        /* of all that its rows depend on: the files, the engine, the compiler and the libraries */
    _Atomic double cost; /* seconds a row, as last measured; 0 until then */
    _Atomic double opening_seconds; /* what a new worker takes to open it */

    GMutex lock; /* held while it is opened or tried */
    bool tried;
    char *_Atomic sample_remark; /* what the initial check's samples said, which stored rows do not say again */
    _Atomic double usual_cost;   /* seconds a row at the defaults, as the initial check found; 0 without one */

    /* repeatability.c's. A sentence never changes once it is set. */
    char *_Atomic unrepeatable; /* what differed when a row was made again, or NULL if nothing has */
    char *_Atomic state_remark;
    char *_Atomic carried_variables;
    _Atomic state_policy state_policy;
    bool is_state_examined; /* guarded by `state_lock` */
    GMutex state_lock;
    table *first_rows; /* guarded by `first_rows_lock` */
    GMutex first_rows_lock;
} loaded_source;

loaded_source *loaded_source_open(scheduler *scheduler, bundle *files, const requester *requester, GError **error);

/* The bundle with this hash if it is in memory, which saves reading a large one from the store; or NULL. */
bundle *loaded_source_files(const char *hash);

/* Every submitted task must be waited for to its end, or withdrawn. */
void loaded_source_submit(loaded_source *source, task *task);

/* Submits, and waits to the end. */
void loaded_source_run(loaded_source *source, task *task);

/* A "fetch" that kills its worker is answered as a failed row. */
json_t *loaded_source_call(loaded_source *source, const source_request *request, const requester *requester,
                           GError **error);

loaded_source *loaded_source_ref(loaded_source *source);
void loaded_source_unref(loaded_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(loaded_source, loaded_source_unref)
