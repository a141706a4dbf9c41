/* The one contract for running rows: seeds and settings in; content, metrics, output and time out.
 *
 *     confined workers    workers/pool.c        make rows, measure rows that others made, and answer calls
 *     a program           programs/program.c    makes rows, on a pipe or over HTTP, and hands them on to be measured
 *     other machines      relay/dispatcher.c    do the workers' tasks, where those are plain numbers
 *
 * An executor takes tasks from the scheduler when it is ready, and gives each back either finished or handed on. */
#pragma once

#include "execution/task.h"

typedef struct executor executor;

typedef struct executor_methods {
    /* Optional: whether a task has a part for it. One that has none goes straight to the workers. */
    bool (*has_part_in)(const task *task);

    /* Optional: whether it can do one of the workers' tasks in their place. The scheduler's lock is held. */
    bool (*can_help_with)(const task *task);

    /* Optional: it has work, and no thread of its own is waiting for any. The scheduler's lock is held. */
    void (*wake)(executor *executor);

    /* Optional, and called every moment for each of its tasks that someone waits for. It finishes one that it has taken
     * and that is no longer wanted. It gives false if one that is queued for it can never be done. */
    bool (*watch)(executor *executor, task *task, GError **error);

    /* Optional: the name of what must be started before it can work, or NULL. */
    const char *(*missing)(executor *executor);

    double task_seconds;   /* how long a task should take: much longer than the trip to it */
    double trip_seconds;   /* work that costs little beside that trip */
    bool is_cacheable;     /* a source's hash covers all the code that it runs */
    bool isolates_samples; /* it puts a generator's state back, and starts a new process when asked */
} executor_methods;

/* Each kind's own struct begins with this. */
struct executor {
    const executor_methods *methods;
    struct scheduler *scheduler;
    int slots; /* how many of this machine's cores it may use at once; 0 if its work is done elsewhere */

    /* The scheduler's own. */
    GCond has_work;
    int waiting_threads;
};

static inline const char *executor_missing(executor *executor)
{
    return executor->methods->missing ? executor->methods->missing(executor) : NULL;
}
