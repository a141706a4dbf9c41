/* Getting a batch's rows, in order: from the store as far as it has them, and then from the workers. */
#pragma once

#include "execution/metering.h"
#include "jobs/job.h"

typedef struct stream_order {
    job *job;
    gint64 step; /* how many batches the job asked for before this one */
    job_source *source;
    batch *batch;
    table_use use;
    table_visitor *visit;
    void *context;
    metering *metering;
    const table *measured; /* all the rows, if earlier steps made them and counted them as progress */
} stream_order;

bool stream_rows(const stream_order *order, GError **error);
