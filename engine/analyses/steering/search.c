#include "analyses/steering/search.h"

#include "stats/even_shares.h"

#include <math.h>

enum { MOST_REPORTED = 32, MOST_SURVEYED = 20000 };

int attempt_compare(const void *one, const void *other)
{
    double first = ((const attempt *)one)->score;
    double second = ((const attempt *)other)->score;
    return (first > second) - (first < second);
}

double attempt_score(const attempt *attempt, const goal *goal)
{
    return goal_miss(goal, attempt->readings) +
           goal_penalty(goal, 1 - (double)attempt->defined / (double)attempt->samples);
}

bool search_try(search *search, GArray *attempts, size_t repeats, GError **error)
{
    experiment *experiment = search->experiment;
    g_autoptr(batch) points = experiment_batch(experiment, repeats);
    for (guint i = 0; i < attempts->len; i++)
        batch_add_point(points, g_array_index(attempts, attempt, i).at.values);
    bool is_first = experiment->spent == 0;
    g_autofree summary *measured = experiment_measure(experiment, points, TABLE_WORKING, error);
    if (!measured)
        return false;
    if (is_first)
        goal_calibrate(&search->goal, experiment, measured, attempts->len);
    outliers_collect(search->outliers, &search->goal, experiment, points, measured);
    for (guint i = 0; i < attempts->len; i++) {
        attempt *tried = &g_array_index(attempts, attempt, i);
        const summary *own = measured + i * experiment->metric_count;
        tried->samples = tried->defined = repeats;
        for (size_t j = 0; j < search->goal.count; j++) {
            tried->readings[j] = aim_reading(&search->goal.aims[j], own);
            const summary *aimed = &own[search->goal.aims[j].metric];
            tried->variances[j] = aimed->count > 1 ? pow(summary_deviation(aimed), 2) : 0;
            tried->defined = MIN(tried->defined, aimed->count);
        }
        tried->score = attempt_score(tried, &search->goal);
    }
    g_array_sort(attempts, attempt_compare);
    return true;
}

GArray *search_survey(search *search, size_t count, size_t repeats, GError **error)
{
    const experiment *experiment = search->experiment;
    /* A very large budget goes into more samples of each setting, so that memory stays bounded. */
    size_t thinning = (count + MOST_SURVEYED - 1) / MOST_SURVEYED;
    g_autoptr(GArray) attempts = g_array_new(false, false, sizeof(attempt));
    g_autoptr(even_shares) sequence =
        search->surveys_evenly ? even_shares_new(experiment->moved_count, &search->random) : NULL;
    for (size_t i = 0; i < count / thinning; i++) {
        attempt next = {experiment->base};
        double shares[MAX_PARAMETERS];
        if (sequence)
            even_shares_next(sequence, shares);
        for (size_t j = 0; i > 0 && j < experiment->moved_count; j++) {
            const parameter *moved = experiment_parameter(experiment, j);
            double share = sequence ? shares[j] : rng_unit(&search->random);
            next.at.values[experiment->moved[j]] = parameter_tidy(moved, setting_at_share(moved, share));
        }
        g_array_append_val(attempts, next);
    }
    if (!search_try(search, attempts, repeats * thinning, error))
        return NULL;
    if (!experiment_check_varied(experiment, error))
        return NULL;
    search_report(search, &g_array_index(attempts, attempt, 0), attempts->len, sizeof(attempt));
    return g_steal_pointer(&attempts);
}

static json_t *means_of(const search *search, const attempt *attempt)
{
    json_t *means = json_object();
    for (size_t i = 0; i < search->goal.count; i++)
        if (!search->goal.aims[i].is_spread)
            json_object_set_new(means, experiment_metric_name(search->experiment, search->goal.aims[i].metric),
                                json_measure(attempt->readings[i]));
    return means;
}

void search_report(search *search, const attempt *attempts, size_t count, size_t stride)
{
    json_t *field = json_array();
    for (size_t i = 0; i < MIN(count, MOST_REPORTED); i++)
        json_array_append_new(field, means_of(search, (const void *)((const char *)attempts + i * stride)));
    json_array_append_new(search->trail,
                          json_pack("{s:I, s:o, s:o}", "samples", (json_int_t)search->experiment->spent, "distance",
                                    json_measure(goal_distance(&search->goal, attempts->readings)), "field", field));
    json_auto_t *partial = json_pack("{s:O}", "trail", search->trail);
    search->experiment->sampler->report(search->experiment->sampler, partial);
}
