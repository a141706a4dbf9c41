/* Doing one task with a confined worker. */
#pragma once

#include "execution/task.h"
#include "workers/process.h"

/* The most rows of this batch that one task can hold. */
size_t worker_task_capacity(const batch *batch);

/* Does the task with `*worker`, starting a new process whenever there is none or it has died. */
void worker_task_run(task *task, process **worker, const wait_policy *policy);
