#include "stats/sobol.h"

#include "base/random.h"
#include "stats/quantiles.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { RESAMPLES = 400 };
static const double TAIL = 0.025;

void sobol_add(sobol *sobol, size_t group, double at_a, double at_b, double at_mixed)
{
    if (isnan(at_a + at_b + at_mixed))
        return;
    if (!sobol->has_origin)
        sobol->origin = at_a;
    sobol->has_origin = true;
    double a = at_a - sobol->origin;
    double b = at_b - sobol->origin;
    double change = at_mixed - at_a;
    sobol_sums *sums = &sobol->groups[group];
    sums->count++;
    sums->outputs += a + b;
    sums->squares += a * a + b * b;
    sums->changes += change;
    sums->products += b * change;
    sums->squared_changes += change * change;
}

typedef struct indices {
    double first, total;
} indices;

/* Of every group once or, given `random`, of groups drawn at random. */
static indices estimate(const sobol *sobol, rng *random)
{
    sobol_sums all = {0};
    for (size_t i = 0; i < SOBOL_GROUPS; i++) {
        const sobol_sums *group = &sobol->groups[random ? rng_below(random, SOBOL_GROUPS) : i];
        all.count += group->count;
        all.outputs += group->outputs;
        all.squares += group->squares;
        all.changes += group->changes;
        all.products += group->products;
        all.squared_changes += group->squared_changes;
    }
    double mean = all.outputs / (2 * all.count);
    double variance = all.squares / (2 * all.count) - mean * mean;
    if (!(variance > 0))
        return (indices){NAN, NAN};
    double first = (all.products - mean * all.changes) / all.count / variance;
    double total = all.squared_changes / (2 * all.count) / variance;
    return (indices){CLAMP(first, 0, 1), MIN(total, 1)};
}

static json_t *interval_of(double *values, size_t count)
{
    if (count == 0)
        return json_null();
    gsl_sort(values, 1, count);
    double ends[2];
    quantiles_find(values, count, values[0], values[count - 1], (const double[]){TAIL, 1 - TAIL}, 2, ends);
    return json_pack("[o, o]", json_measure(ends[0]), json_measure(ends[1]));
}

json_t *sobol_to_json(const sobol *sobol)
{
    double firsts[RESAMPLES];
    double totals[RESAMPLES];
    size_t count = 0;
    rng random = rng_new(0, 0);
    for (size_t i = 0; i < RESAMPLES; i++) {
        indices resampled = estimate(sobol, &random);
        firsts[count] = resampled.first;
        totals[count] = resampled.total;
        count += !isnan(resampled.first);
    }
    indices found = estimate(sobol, NULL);
    return json_pack("{s:o, s:o, s:o, s:o}", "first", json_measure(found.first), "first_interval",
                     interval_of(firsts, count), "total", json_measure(found.total), "total_interval",
                     interval_of(totals, count));
}
