/* What stands out in a cloud: its most telling pairs of metrics, its clusters, outliers and holes. */
#pragma once

#include "stats/cloud.h"

#include <shared_limits.h>

enum { LANDMARK_POINTS = 3000 };

/* A cloud of the size that the calls below can work on. */
cloud *landmarks_cloud(const batch *batch, const json_t *names, const json_t *filters, GError **error);

/* [column * count + point]: each value's rank in its column. Ties share their mean rank. It is for g_free. */
double *landmarks_ranks(const cloud *cloud);

/* [{x, y, score, correlation, represents}], best first (after Withington and Tokarchuk). `names` are the columns'. */
json_t *landmarks_rank_pairs(const cloud *cloud, const json_t *names);

/* [{row, share}], largest first; `row` is the member whose ranks are nearest the middle. One cluster means that no
 * split was clear. */
json_t *landmarks_clusters(const cloud *cloud);

/* [{row, isolation}]: rows that are far from their neighbours, in multiples of the usual distance. */
json_t *landmarks_outliers(const cloud *cloud);

/* [{x: [low, high], y: [low, high]}]: empty boxes with rows on every side, largest first. */
json_t *landmarks_holes(const cloud *cloud, size_t x, size_t y);

/* {rows, matching, undefined, pairs, x, y, clusters, outliers, holes}. The holes are those of `x` and `y`, or if they
 * are NULL of the best pair. */
json_t *landmarks_find(const cloud *cloud, const json_t *names, const char *x, const char *y);
