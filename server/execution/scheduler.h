/* The scheduler: one queue for every executor, by virtual-time fair queuing, and the one meter of people's time.
 *
 *     submit --> queue --> whoever has had the least time, with a head start if urgent --> an executor --> finish
 *                  ^------------------------------- hand on ------------------------------'
 *
 * Tasks for this machine's cores are sized to take a few milliseconds, so a slot is never far away. One that overstays,
 * such as a slow or endless sample, keeps running but gives up its slot to other people's work, and to its own person's
 * urgent work. Stored jobs together keep a share, however many people want previews.
 *
 * What the daemon itself computes for a person takes no slot, and so becomes a debt while others want the machine. They
 * pay it by queuing for a slot, which is then left idle while the daemon computes. */
#pragma once

#include "execution/executor.h"

typedef struct scheduler scheduler;

/* Is told of all the time that a person has caused, on any thread. */
typedef void time_meter(gint64 person, double seconds, void *context);

/* It lasts as long as the program. `meter` may be NULL. */
scheduler *scheduler_new(time_meter *meter, void *context);

/* Every task that is not finished elsewhere ends with the workers. A helper may take their tasks too. */
void scheduler_set_workers(scheduler *scheduler, executor *workers);
executor *scheduler_workers(const scheduler *scheduler);
void scheduler_set_helper(scheduler *scheduler, executor *helper, int slots);

/* The workers' and the helper's together. */
int scheduler_slots(const scheduler *scheduler);

/* 1, or more as previews pile up. What is done at intervals for each of them is then done so many times less often. */
int scheduler_crowding(const scheduler *scheduler);

/* For execution/metering.h: adds work that is not a task, and waits until the debt for such work is small. Work that is
 * only beginning is let off more, so that a person's quick requests do not wait behind their long ones. */
void scheduler_charge(scheduler *scheduler, gint64 person, double seconds, bool is_debt);
void scheduler_settle(scheduler *scheduler, gint64 person, bool is_beginning);

/* For requesters. Every submitted task must be waited for to its end, or withdrawn, before it is freed. */
void scheduler_submit(executor *first, task *task);
bool scheduler_wait_a_moment(scheduler *scheduler, task *task);
void scheduler_wait(scheduler *scheduler, task *task);
void scheduler_withdraw(scheduler *scheduler, task *task);

/* For executors. Gives NULL if there is no task within that time. */
task *scheduler_take(executor *executor, double seconds);

/* Each ends the executor's hold on the task, and charges its person that time. */
void scheduler_finish(task *task, double seconds);
void scheduler_hand_on(task *task, executor *next, double seconds);

void scheduler_note_overstay(task *task);
