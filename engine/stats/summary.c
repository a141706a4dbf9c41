#include "stats/summary.h"

#include <math.h>

static inline void begin(summary *summary, double first)
{
    summary->origin = summary->min = summary->max = first;
}

/* Gives the value less the origin. */
static inline double add_one(summary *summary, double value)
{
    double offset = value - summary->origin;
    summary->count++;
    summary->sum += offset;
    summary->squares += offset * offset;
    summary->min = MIN(summary->min, value);
    summary->max = MAX(summary->max, value);
    return offset;
}

void summary_add(summary *summary, const double *values, size_t count)
{
    struct summary running = *summary;
    size_t i = 0;
    while (i < count && isnan(values[i]))
        i++;
    if (i < count && running.count == 0)
        begin(&running, values[i]);
    for (; i < count; i++)
        if (!isnan(values[i]))
            add_one(&running, values[i]);
    *summary = running;
}

void summary_add_pairs(summary *x, summary *y, const double *xs, const double *ys, size_t count, double *products)
{
    if (count > 0 && x->count == 0) {
        begin(x, xs[0]);
        begin(y, ys[0]);
    }
    summary across = *x;
    summary up = *y;
    double sum = *products;
    for (size_t i = 0; i < count; i++)
        sum += add_one(&across, xs[i]) * add_one(&up, ys[i]);
    *x = across;
    *y = up;
    *products = sum;
}

summary summary_join(const summary *first, const summary *second)
{
    if (first->count == 0 || second->count == 0)
        return first->count > 0 ? *first : *second;
    double shift = second->origin - first->origin;
    double moved = (double)second->count * shift;
    return (summary){
        .count = first->count + second->count,
        .origin = first->origin,
        .sum = first->sum + second->sum + moved,
        .squares = first->squares + second->squares + shift * (2 * second->sum + moved),
        .min = MIN(first->min, second->min),
        .max = MAX(first->max, second->max),
    };
}

double summary_mean(const summary *summary)
{
    return summary->count > 0 ? summary->origin + summary->sum / (double)summary->count : NAN;
}

double summary_deviation(const summary *summary)
{
    if (summary->count < 2)
        return NAN;
    double count = (double)summary->count;
    double spread = summary->squares - summary->sum * summary->sum / count;
    return isfinite(spread) ? sqrt(fmax(spread, 0) / (count - 1)) : NAN;
}

double summary_covariance(const summary *x, const summary *y, double products)
{
    return (products - x->sum * y->sum / (double)x->count) / ((double)x->count - 1);
}

json_t *summary_to_json(const summary *summary)
{
    bool any = summary->count > 0;
    return json_pack("{s:I, s:o, s:o, s:o, s:o}", "count", (json_int_t)summary->count, "mean",
                     json_measure(summary_mean(summary)), "sd", json_measure(summary_deviation(summary)), "min",
                     json_measure(any ? summary->min : NAN), "max", json_measure(any ? summary->max : NAN));
}
