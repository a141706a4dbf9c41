/* Two passes narrow the values down to the buckets that hold the wanted ranks, and only those are selected from. That
 * is several times as fast as selecting from them all. */
#include "stats/quantiles.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>

enum { BUCKETS = 1024 };

typedef struct bucket {
    size_t count, before;
    double last;
    bool is_mixed;  /* ties can fill a bucket with a large share of all the values, which need not be gathered */
    double *values; /* NULL unless it is mixed and holds a wanted rank */
    size_t gathered;
} bucket;

static bucket *bucket_of_rank(bucket *buckets, size_t rank)
{
    while (buckets->before + buckets->count <= rank)
        buckets++;
    return buckets;
}

static double value_of_rank(bucket *buckets, size_t rank)
{
    bucket *holder = bucket_of_rank(buckets, rank);
    if (!holder->is_mixed)
        return holder->last;
    return gsl_stats_select(holder->values, 1, holder->count, rank - holder->before);
}

void quantiles_find(const double *values, size_t count, double low, double high, const double *shares, size_t wanted,
                    double *quantiles)
{
    double scale = (BUCKETS - 1) / (high - low);
    if (!isnormal(scale))
        scale = low = 0;
    g_autofree bucket *buckets = g_new0(bucket, BUCKETS);
    for (size_t i = 0; i < count; i++) {
        bucket *holder = &buckets[(int)((values[i] - low) * scale)];
        holder->is_mixed |= (holder->count++ > 0) & (holder->last != values[i]);
        holder->last = values[i];
    }
    for (size_t i = 1; i < BUCKETS; i++)
        buckets[i].before = buckets[i - 1].before + buckets[i - 1].count;
    bool must_gather = false;
    for (size_t i = 0; i < 2 * wanted; i++) {
        double rank = shares[i / 2] * (double)(count - 1);
        bucket *holder = bucket_of_rank(buckets, (size_t)(i % 2 ? ceil(rank) : rank));
        must_gather |= holder->is_mixed;
        if (holder->is_mixed && !holder->values)
            holder->values = g_new(double, holder->count);
    }
    for (size_t i = 0; must_gather && i < count; i++) {
        bucket *holder = &buckets[(int)((values[i] - low) * scale)];
        if (holder->values)
            holder->values[holder->gathered++] = values[i];
    }
    for (size_t i = 0; i < wanted; i++) {
        double rank = shares[i] * (double)(count - 1);
        double below = value_of_rank(buckets, (size_t)rank);
        double above = rank > floor(rank) ? value_of_rank(buckets, (size_t)rank + 1) : below;
        quantiles[i] = below + (above - below) * (rank - floor(rank));
    }
    for (size_t i = 0; i < BUCKETS; i++)
        g_free(buckets[i].values);
}
