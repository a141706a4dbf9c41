/* The scheduler: it shares the machine's cores between people, and keeps idle workers for reuse.
 *
 *     queue  --->  urgent work first, then whoever has had the least time  --->  a slot  --->  a worker for its source
 *
 * Tasks are sized to take a few milliseconds, so a slot is never far away. One that overstays, such as a slow or
 * endless sample, keeps running but gives up its slot to other people's work, and to its own person's urgent work. */
#pragma once

#include "workers/task.h"

typedef struct pool pool;

/* `slots` is how many workers compute at once. A pool lasts as long as the program. */
pool *pool_new(int slots);

/* Its own, and those that other machines lend. */
int pool_slots(const pool *pool);
void pool_set_borrowed_slots(pool *pool, int slots);

/* Waits for a task that can be done elsewhere, in the same fair order, and gives it or NULL. Taking it back unfinished
 * queues it again, to be done here. */
task *pool_lend(pool *pool, bool (*fits)(const task *task), int milliseconds);
void pool_take_back(pool *pool, task *task, bool is_finished);

/* Workers that are waited for count toward the program's own CPU time, as `time` and the benchmarks report it. */
void pool_end_idle_workers(pool *pool);

/* Every submitted task must be waited for, or withdrawn, before it is freed. */
void pool_submit(pool *pool, task *task);
void pool_wait(pool *pool, task *task);
bool pool_wait_a_moment(pool *pool, task *task);
void pool_withdraw(pool *pool, task *task);
