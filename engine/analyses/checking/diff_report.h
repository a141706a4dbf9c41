/* What a diff has found, and its result. */
#pragma once

#include "analyses/analysis.h"
#include "stats/summary.h"

enum { OLD, NEW };

/* Of the seeds for which a metric is defined on both sides. */
typedef struct paired_change {
    summary sides[2], differences;
    size_t changed;
} paired_change;

typedef struct diff {
    study study; /* with two sources, whatever was given */
    bool has_baseline;
    json_t *metrics;
    batch *rules[2];  /* the first metric is the hash */
    batch *listed[2]; /* the first rows that changed */
    paired_change *changes;
    size_t samples, changed, newly_failing, no_longer_failing, both_failing;
} diff;

json_t *diff_report(const diff *diff, json_t *stages, GError **error);
void diff_print(const json_t *result, GString *text);
