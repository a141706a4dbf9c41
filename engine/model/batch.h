/* A batch: which rows to make, and which metrics to take of them. It is a rule, not a list, so that a billion rows
 * cost nothing to describe, and row n is the same however the work is cut up.
 *
 *     points      settings A         settings B
 *     rows        0    1    2        3    4    5        `repeats` rows a point
 *     seeds       s0   s1   s2       s3   s4   s5       or s0 s1 s2 again, with `same_seeds`
 *
 * Stored runs keep the rule and not the seeds, so what a rule expands to is part of the stored format. */
#pragma once

#include "base/digest.h"
#include "base/seed.h"
#include "model/settings.h"

#include <stdint.h>

typedef struct batch {
    description *about;
    size_t rows;
    uint32_t seed;
    GArray *points;       /* doubles: one a parameter, for each point in turn */
    size_t repeats;       /* 0 if one point serves every row */
    bool same_seeds;      /* every point gets the same seeds, so that they differ only by their settings */
    bool shuffled;        /* the rows of files come in random order, so that the first few are a fair sample */
    seed_list seeds;      /* if there are any, these in place of random ones */
    parameter_set varied; /* these are drawn at random for each row */
    GArray *metrics;      /* guint: positions in the description */
    json_t *where;        /* conditions, or NULL. The rows are all made, and only those that meet these are shown */
} batch;

batch *batch_new(description *about, uint32_t seed);

/* Adds a point, and `repeats` rows for it. */
void batch_add_point(batch *batch, const double *values);

/* Adds one row with a seed of its own. A batch is made either wholly this way or not at all. */
void batch_add_row(batch *batch, typed_seed seed, const double *values);

/* Makes the batch `samples` rows long or, of files, no longer than they are. Fewer than all are picked at random. */
void batch_take(batch *batch, size_t samples);

/* Some of a batch's rows, in this order, with the same metrics. `rows` is of size_t. */
batch *batch_select(const batch *batch, const GArray *rows);

/* Adds a metric unless it is there, and gives its position among the batch's metrics. */
size_t batch_add_metric(batch *batch, size_t position);

/* Adds the named metrics, or the source's default ones if there are no names. */
bool batch_choose_metrics(batch *batch, const json_t *names, GError **error);

static inline const metric *batch_metric(const batch *batch, size_t index)
{
    return &batch->about->metrics[g_array_index(batch->metrics, guint, index)];
}

/* A batch's tables have these columns: the seed, the parameters, the metrics, and 1 or 0 for "failed". */
enum { COLUMN_SEED, COLUMN_FIRST_PARAMETER };

static inline size_t batch_metric_column(const batch *batch, size_t index)
{
    return COLUMN_FIRST_PARAMETER + batch->about->parameter_count + index;
}

static inline size_t batch_failed_column(const batch *batch)
{
    return batch_metric_column(batch, batch->metrics->len);
}

/* Whether a metric of this name, or any that is a time, is among the batch's. */
bool batch_measures(const batch *batch, const char *name);
bool batch_is_timed(const batch *batch);

/* A batch with the same source, seed and metrics, and no rows. */
batch *batch_like(const batch *model);

const char *batch_column_name(const batch *batch, size_t column);
int batch_find_column(const batch *batch, const char *name, GError **error);

/* Writes the seeds, or one parameter's values, of `count` rows. */
void batch_expand(const batch *batch, size_t column, size_t first_row, size_t count, double *values);

/* A row's seed as it was typed. Its column has only the nearest double. */
typed_seed batch_seed(const batch *batch, size_t row);

/* Equal for batches whose rows agree as far as the shorter one goes. */
digest batch_digest(const batch *batch);

json_t *batch_to_json(const batch *batch);
batch *batch_from_json(description *about, const json_t *json, GError **error);

batch *batch_ref(batch *batch);
void batch_unref(batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(batch, batch_unref)
