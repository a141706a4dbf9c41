#include "analyses/steering/outliers.h"

#include <math.h>
#include <string.h>

enum { RETRIES = 3, CHECKED_A_RETRY = 10 };
static const double OUTLYING_DEVIATIONS = 5;

/* An outlier that would give the check a smaller standard error than this share of the tolerance is let be. */
static const double NEGLIGIBLE = 0.2;

void outliers_collect(GArray *outliers, const goal *goal, const experiment *experiment, const batch *points,
                      const summary *measured)
{
    size_t width = experiment->about->parameter_count;
    for (const aim *aim = goal->aims; aim < goal->aims + goal->count; aim++) {
        if (aim->is_spread)
            continue;
        summary all = {0};
        size_t places[2] = {0};
        for (size_t i = 0; i < points->rows / points->repeats; i++) {
            const summary *own = &measured[i * experiment->metric_count + aim->metric];
            if (own->count == 0)
                continue;
            places[0] = all.count == 0 || own->min < all.min ? i : places[0];
            places[1] = all.count == 0 || own->max > all.max ? i : places[1];
            all = summary_join(&all, own);
        }
        for (size_t end = 0; end < 2; end++) {
            outlier found = {aim->metric, end ? all.max : all.min};
            if (fabs(found.value - summary_mean(&all)) > OUTLYING_DEVIATIONS * summary_deviation(&all)) {
                memcpy(found.at.values, &g_array_index(points->points, double, (places[end] * width)),
                       width * sizeof(double));
                g_array_append_val(outliers, found);
            }
        }
    }
}

/* How far the outlier lies beyond what its setting usually gives. Noise often grows with the mean, so it is scaled down
 * if that setting gives more than the target. */
static double excess_of(const outlier *found, const summary *usual, const aim *mean)
{
    if (usual->count == 0)
        return 0;
    double nearest = CLAMP(found->value, usual->min, usual->max);
    return (found->value - nearest) * fmin((fabs(mean->value) + mean->tolerance) / fabs(nearest), 1);
}

static const aim *aim_at_mean(const goal *goal, size_t metric)
{
    const aim *aim = goal->aims;
    while (aim->metric != metric)
        aim++;
    return aim;
}

bool outliers_weigh(const GArray *outliers, goal *goal, experiment *experiment, size_t samples, GError **error)
{
    double searched = (double)experiment->spent;
    g_autoptr(GPtrArray) retried = g_ptr_array_new();
    /* The latest were met nearest to the winner. */
    for (size_t i = outliers->len; i-- > 0 && retried->len < samples / CHECKED_A_RETRY / RETRIES;) {
        outlier *found = &g_array_index(outliers, outlier, i);
        const aim *mean = aim_at_mean(goal, found->metric);
        if (fabs(found->value - mean->value) > NEGLIGIBLE * mean->tolerance * sqrt(searched * (double)samples))
            g_ptr_array_add(retried, found);
    }
    if (retried->len == 0)
        return true;
    g_autoptr(batch) points = experiment_batch(experiment, RETRIES);
    for (guint i = 0; i < retried->len; i++)
        batch_add_point(points, ((const outlier *)retried->pdata[i])->at.values);
    g_autofree summary *measured = experiment_measure(experiment, points, TABLE_WORKING, error);
    for (size_t i = 0; measured && i < retried->len; i++) {
        const outlier *found = retried->pdata[i];
        double excess =
            excess_of(found, &measured[i * experiment->metric_count + found->metric], aim_at_mean(goal, found->metric));
        for (aim *aim = goal->aims; aim < goal->aims + goal->count; aim++)
            aim->outlier_variance += aim->metric == found->metric ? excess * excess / searched : 0;
    }
    return measured != NULL;
}
