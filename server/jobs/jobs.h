/* All the jobs: accepting them, giving each its turn, and finding them again. */
#pragma once

#include "jobs/job.h"

enum { JOBS_RUNNING_A_PERSON = 4, JOBS_WAITING_A_PERSON = 1000 };

typedef struct jobs jobs;

/* It lasts as long as the program. */
jobs *jobs_new(const services *services);

/* Opens the sources, checks the options, stores the job and queues it. What can be refused at once is refused here. */
job *jobs_submit(jobs *jobs, const job_order *order, GError **error);

/* Queues again the jobs that the last server left unfinished. */
bool jobs_resume(jobs *jobs, GError **error);

/* Queues a stored job that ended short of its result, and gives it anew. */
job *jobs_restart(jobs *jobs, job *ended, GError **error);

/* The stored jobs that are running or waiting, held. */
GPtrArray *jobs_under_way(jobs *jobs);

job *jobs_find(jobs *jobs, const char *id, GError **error);

/* A workspace's stored jobs in brief, newest first. */
json_t *jobs_list(jobs *jobs, gint64 workspace, gint64 limit, gint64 offset, GError **error);

/* Asks a job to stop, and does not wait for it. The rows that it has are kept. */
void jobs_cancel(jobs *jobs, job *job);

/* Cancels a workspace's jobs, and waits for them to stop. */
void jobs_cancel_all_in(jobs *jobs, gint64 workspace);

bool jobs_rename(jobs *jobs, job *job, const char *name, GError **error);
bool jobs_delete(jobs *jobs, job *job, GError **error);

/* Cancels a preview and forgets it. It never waits, so the event loop may call it. */
void jobs_drop_preview(jobs *jobs, job *preview);
