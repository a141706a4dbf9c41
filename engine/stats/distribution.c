#include "stats/distribution.h"

#include "base/category.h"
#include "stats/quantiles.h"

#include <math.h>

/* Quantiles are exact while a metric's values, and all the metrics' together, fit in these. */
enum { MOST_EXACT_VALUES = 1 << 20, MOST_VALUES_IN_ALL = 1 << 24 };

/* A run that is too long for that keeps at least half this many, which gives a median's rank a standard error of 0.2%.
 */
enum { SUBSAMPLE_VALUES = 1 << 17 };

distribution *distribution_new(const metric *metric, size_t rows, size_t among)
{
    size_t room = MIN(MOST_EXACT_VALUES, MOST_VALUES_IN_ALL / MAX(among, 1));
    distribution *created = g_new0(distribution, 1);
    static const struct metric PLAIN = {0};
    created->metric = metric ? metric : &PLAIN;
    created->sample = subsample_new(rows <= room ? rows : MIN(room, SUBSAMPLE_VALUES));
    created->counts = g_new0(size_t, json_array_size(created->metric->choices));
    return created;
}

void distribution_add(distribution *distribution, const double *values, size_t count)
{
    size_t before = distribution->summary.count;
    summary_add(&distribution->summary, values, count);
    size_t defined = distribution->summary.count - before;
    g_autofree double *compacted = defined < count ? g_new(double, defined + 1) : NULL;
    for (size_t i = 0, kept = 0; compacted && i < count; i++) {
        compacted[kept] = values[i];
        kept += !isnan(values[i]);
    }
    subsample_add(&distribution->sample, compacted ? compacted : values, defined);
    double choices = (double)json_array_size(distribution->metric->choices);
    for (size_t i = 0; choices > 0 && i < count; i++) {
        double place = values[i] - distribution->metric->min;
        if (place >= 0 && place < choices)
            distribution->counts[(size_t)place]++;
    }
}

void distribution_name_unlisted(distribution *distribution, const char *text)
{
    enum { MOST_TEXTS = 1000 };
    distribution->unlisted = distribution->unlisted ?: json_object();
    gint64 before = json_get_integer(distribution->unlisted, text, 0);
    size_t *others = &distribution->counts[json_array_size(distribution->metric->choices) - 1];
    if (*others == 0 || (before == 0 && json_object_size(distribution->unlisted) == MOST_TEXTS))
        return;
    json_object_set_new(distribution->unlisted, text, json_integer(before + 1));
    --*others;
}

static json_t *counts_to_json(const distribution *distribution)
{
    json_t *counts = json_object();
    size_t place;
    json_t *choice;
    json_array_foreach(distribution->metric->choices, place, choice) {
        const char *name = json_string_value(choice);
        json_object_set_new(counts, name,
                            json_integer(json_get_integer(counts, name, 0) + (json_int_t)distribution->counts[place]));
    }
    if (json_get_integer(counts, OTHER_CATEGORY, 0) == 0)
        json_object_del(counts, OTHER_CATEGORY);
    json_object_update(counts, distribution->unlisted);
    return counts;
}

json_t *distribution_to_json(const distribution *distribution)
{
    static const char *const KEYS[] = {"median", "p05", "p95"};
    static const double SHARES[] = {0.5, 0.05, 0.95};
    double quantiles[] = {NAN, NAN, NAN};
    const summary *summary = &distribution->summary;
    if (summary->count > 0)
        quantiles_find(distribution->sample.values, distribution->sample.count, summary->min, summary->max, SHARES,
                       G_N_ELEMENTS(SHARES), quantiles);
    json_t *json = summary_to_json(summary);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_object_set_new(json, KEYS[i], json_measure(quantiles[i]));
    if (distribution->metric->choices)
        json_object_set_new(json, "counts", counts_to_json(distribution));
    return json;
}

void distribution_free(distribution *distribution)
{
    subsample_clear(&distribution->sample);
    g_free(distribution->counts);
    json_decref(distribution->unlisted);
    g_free(distribution);
}
