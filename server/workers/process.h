/* One worker process, seen from the daemon: starting it, asking it, and watching the clock while it answers. */
#pragma once

#include "base/json.h"
#include "execution/pace.h"
#include "execution/subprocess.h"
#include "model/bundle.h"
#include "worker/protocol.h"

typedef struct process {
    digest source;
    subprocess child;
    row_buffer *row_buffer;
    size_t searched;  /* how much of what is unread is known to hold no end of line */
    size_t rows_made; /* in all its life */
    gint64 idle_since;
    size_t first_bytes, bytes; /* its own resident memory after its first task, and when last measured */
    int growing_tasks;
    bool was_killed_from_outside, was_straggling;
    size_t passed_budget; /* the bytes for all workers, if it was killed to keep within them */
} process;

/* The terms on which a reply is awaited. */
typedef struct wait_policy {
    double timeout; /* in seconds; it starts afresh with each row */
    /* Called every few milliseconds of waiting. Giving false abandons the request. */
    bool (*keep_waiting)(void *context);
    void *context;
    const pace *pace; /* NULL to give every row the whole timeout */
} wait_policy;

/* Starts a worker, and waits until it has opened the source. */
process *process_start(bundle *files, const wait_policy *policy, GError **error);

/* Sends a request and gives the answer. Notes sent on the way are added to `notes`, if that is not NULL. If the worker
 * crashes or has to be killed, it is no longer alive, and the error says what happened, as a row's reason would. */
json_t *process_ask(process *process, const json_t *request, const wait_policy *policy, json_t *notes, GError **error);

static inline bool process_is_alive(const process *process)
{
    return process->child.id > 0;
}

/* Sets `bytes`. */
void process_measure_memory(process *process);

/* Notices if the worker has died while idle. */
void process_check_alive(process *process);

void process_free(process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(process, process_free)
