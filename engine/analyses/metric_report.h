/* The `metrics` of a result: each one's distribution, with remarks where its figures need them. */
#pragma once

#include "analyses/sampler.h"

typedef struct metric_report metric_report;

/* For at most `rows` of the batch's rows. `reports` is how many such reports are held at once. */
metric_report *metric_report_new(const batch *batch, size_t rows, size_t reports);

/* Adds `count` of a table's rows from `first`: all of them or, if `passes` is not NULL, those that it marks. */
void metric_report_add(metric_report *report, table *table, size_t first, size_t count, const bool *passes);

/* {name: distribution}. `where` is "" or, in a result with several reports, says which: " at depth = 3". */
json_t *metric_report_finish(const metric_report *report, sampler *sampler, const char *where);

/* A table of the numbers, and a line for each category. */
void metric_report_print(const json_t *metrics, GString *text);

void metric_report_free(metric_report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(metric_report, metric_report_free)
