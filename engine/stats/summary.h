/* Count, mean, spread and extremes of a stream of values. Undefined values are left out. */
#pragma once

#include "base/json.h"

/* A zeroed summary is empty. The sums are taken in row order, about the first value: that keeps their digits, and makes
 * them the same to the last bit however the stream was cut up. */
typedef struct summary {
    size_t count;
    double origin, sum, squares;
    double min, max;
} summary;

void summary_add(summary *summary, const double *values, size_t count);

/* Adds to two summaries at once, which takes little longer than one. No value is NaN. Adds to `products` the product of
 * each pair, taken about the two origins. */
void summary_add_pairs(summary *x, summary *y, const double *xs, const double *ys, size_t count, double *products);

/* The summary of both streams together. */
summary summary_join(const summary *first, const summary *second);

/* NaN where there are too few values, or they are too large to square. The deviation divides by n - 1. */
double summary_mean(const summary *summary);
double summary_deviation(const summary *summary);

/* Of two streams that summary_add_pairs was given. */
double summary_covariance(const summary *x, const summary *y, double products);

/* {count, mean, sd, min, max} */
json_t *summary_to_json(const summary *summary);
