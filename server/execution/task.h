/* One piece of work on a source: a table to fill, or a call to answer. */
#pragma once

#include "execution/pace.h"
#include "model/table.h"

/* On whose behalf work is done. */
typedef struct requester {
    gint64 person;
    bool urgent; /* someone is waiting to see it */
    double timeout;
    const atomic_bool *cancelled; /* may be NULL */
    bool is_stored_job;
} requester;

/* What becomes of a generator's variables between its samples. */
typedef enum state_policy {
    STATE_RESTORED,
    STATE_CHECKED,         /* they are large, and no sample has changed them, so they are compared once a task */
    STATE_KEPT_FOR_SPEED,  /* they seem to be only a cache, which is slow to fill */
    STATE_KEPT_FOR_CHANCE, /* they are most of the randomness that it has */
} state_policy;

typedef struct task {
    requester requester;
    const struct loaded_source *source;
    bool fresh; /* in a new process, which is then thrown away */
    state_policy state_policy;
    pace *pace; /* NULL unless stragglers are set aside */

    table *table;
    size_t pictures; /* how many of the table's first rows keep their pictures */
    bool draws_levels;
    json_t *request;     /* if there is no table */
    double idle_seconds; /* if there is neither, and no source: how long it keeps its slot idle */

    /* Optional: is told, on any thread, what the samples have to say of the whole run. */
    void (*remark)(const char *sentence, void *context);
    void *context;

    /* What one executor leaves for the next. */
    json_t *given;   /* the rows that have been made, and that the workers are only to measure */
    bool is_suspect; /* it was lost with a program or a machine */

    /* The outcome. A row that fails is a note in the table, not an error. */
    json_t *answer;
    GError *error;
    bool killed_its_worker;
    bool has_changed_state;
    size_t changing_row; /* the first that did so, within the table */
    bool has_stragglers, seems_to_leak;
    double seconds, opening_seconds; /* spent on the work itself, and on opening the source in a new worker */

    /* The scheduler's own. */
    struct executor *executor; /* that it is queued for, or that has taken it */
    struct account *account;
    int moments; /* for which it has been waited for */
    GCond changed;
    atomic_bool withdrawn;
    bool was_taken, finished, overstayed;
} task;

static inline bool task_is_unwanted(const task *task)
{
    return atomic_load(&task->withdrawn) || (task->requester.cancelled && atomic_load(task->requester.cancelled));
}
