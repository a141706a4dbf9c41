/* One piece of work for a worker: a table to fill, or a call to answer. */
#pragma once

#include "model/table.h"
#include "workers/process.h"

/* On whose behalf work is done. */
typedef struct requester {
    gint64 person;
    bool urgent; /* someone is waiting to see it */
    double timeout;
    const atomic_bool *cancelled; /* may be NULL */
} requester;

/* What becomes of a generator's variables between its samples. */
typedef enum state_policy {
    STATE_RESTORED,
    STATE_CHECKED,         /* they are large, and no sample has changed them, so they are compared once a task */
    STATE_KEPT_FOR_SPEED,  /* they seem to be only a cache, which is slow to fill */
    STATE_KEPT_FOR_CHANCE, /* they are all the randomness that it has */
} state_policy;

typedef struct task {
    requester requester;
    digest source; /* of the files as they are stored */
    digest maker;
    bundle *files; /* as compiler_prepare left them */
    bool fresh;    /* in a new process, which is then thrown away */
    state_policy state_policy;
    pace *pace; /* NULL unless stragglers are set aside */

    table *table;
    size_t pictures; /* how many of the table's first rows keep their pictures */
    bool draws_levels;
    json_t *request; /* if there is no table */

    /* For a generator that runs elsewhere: the rows while they are on order, and then as it made them. */
    struct program_order *order;
    json_t *given;

    /* The outcome. A row that fails is a note in the table, not an error. */
    json_t *answer;
    GError *error;
    bool killed_its_worker;
    bool has_changed_state;
    size_t changing_row; /* the first that did so, within the table */
    bool has_stragglers;
    double seconds, opening_seconds; /* spent on the work itself, and on opening the source in a new worker */

    /* The pool's own. */
    GCond changed;
    atomic_bool withdrawn;
    bool finished, overstayed, stays_here;
    gint64 started_at;
} task;

bool task_is_unwanted(const task *task);

/* The most rows of this batch that one task can hold. */
size_t task_capacity(const batch *batch);

/* Does the task with `*worker`, starting a new process whenever there is none or it has died. */
void task_run(task *task, process **worker, const wait_policy *policy);
