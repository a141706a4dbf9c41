/* Keeping a table that an analysis worked out, as one of its job's tables. */
#pragma once

#include "jobs/job.h"

/* `step` is as for a stream. */
bool computed_table_show(job *job, gint64 step, const computed_table *computed, GError **error);
