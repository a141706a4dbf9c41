/* Running a job's analysis: this is the sampler that analyses are given. */
#pragma once

#include "jobs/job.h"

/* Opens a source and adds it to the job's sources. */
const study_source *runner_open(job *job, const char *name, bundle *files, GError **error);

/* Lets the analysis refuse its options, now that its sources are open. */
bool runner_check(job *job, GError **error);

/* Gives the result. A job that was resumed opens its sources here. */
json_t *runner_run(job *job, GError **error);
