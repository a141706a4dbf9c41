/* A split's distance follows from the sum of the distances within its smaller group, and that group's sum to all
 * points. Each point's distances are worked out once and spent on every shuffle while they are in the cache, so the
 * matrix is never held. */
#include "stats/energy.h"

#include "base/yield.h"

#include <string.h>

enum { POINTS_BETWEEN_YIELDS = 64 };

/* Rounding must not decide whether a shuffle that equals the real split counts. */
static const double TIE = 1e-10;

typedef struct split {
    uint16_t *members; /* of the smaller group, in rising order, with a sentinel */
    size_t passed;     /* how many of them come before the present point */
    double within;     /* over unordered pairs */
} split;

static void choose_members(uint16_t *members, size_t wanted, size_t count, rng *random)
{
    for (size_t point = 0, chosen = 0; chosen < wanted; point++)
        if (!random || rng_below(random, count - point) < wanted - chosen)
            members[chosen++] = (uint16_t)point;
    members[wanted] = G_MAXUINT16;
}

static double sum_at(const double *distances, const uint16_t *members, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        sums[0] += distances[members[i]];
        sums[1] += distances[members[i + 1]];
        sums[2] += distances[members[i + 2]];
        sums[3] += distances[members[i + 3]];
    }
    for (; i < count; i++)
        sums[0] += distances[members[i]];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static double distance_of(const split *split, const double *to_all, double total, size_t small, size_t large)
{
    double within = 2 * split->within;
    double between = sum_at(to_all, split->members, small) - within;
    double rest = total - 2 * between - within;
    double few = (double)small;
    double many = (double)large;
    return fmax(2 * between / (few * many) - within / (few * few) - rest / (many * many), 0);
}

energy energy_between(const cloud *first, const cloud *second, uint32_t seed)
{
    const cloud *small = first->count <= second->count ? first : second;
    const cloud *large = small == first ? second : first;
    size_t width = small->width;
    size_t count = small->count + large->count;
    g_autofree double *joined = g_new(double, (count * width));
    memcpy(joined, small->values, small->count * width * sizeof *joined);
    memcpy(joined + small->count * width, large->values, large->count * width * sizeof *joined);
    g_autofree double *points = points_standardised(joined, count, width);

    rng random = rng_new(seed, 0);
    g_autofree uint16_t *members = g_new0(uint16_t, ((ENERGY_SHUFFLES + 1) * (small->count + 1)));
    split splits[ENERGY_SHUFFLES + 1];
    for (size_t i = 0; i <= ENERGY_SHUFFLES; i++) {
        splits[i] = (split){members + i * (small->count + 1)};
        choose_members(splits[i].members, small->count, count, i > 0 ? &random : NULL);
    }

    g_autofree double *distances = g_new0(double, count);
    g_autofree double *to_all = g_new0(double, count);
    double total = 0;
    for (size_t point = 0; point < count; point++) {
        if (point % POINTS_BETWEEN_YIELDS == 0)
            yield(NULL);
        for (size_t other = 0; other < point; other++) {
            distances[other] = sqrt(points_squared_distance(points + point * width, points + other * width, width));
            to_all[other] += distances[other];
            to_all[point] += distances[other];
        }
        total += 2 * to_all[point];
        for (split *each = splits; each <= splits + ENERGY_SHUFFLES; each++)
            if (each->members[each->passed] == point)
                each->within += sum_at(distances, each->members, each->passed++);
    }

    double real = distance_of(&splits[0], to_all, total, small->count, large->count);
    int as_large = 0;
    for (size_t i = 1; i <= ENERGY_SHUFFLES; i++)
        as_large += distance_of(&splits[i], to_all, total, small->count, large->count) >= real - TIE;
    return (energy){real < TIE ? 0 : real, (1.0 + as_large) / (1 + ENERGY_SHUFFLES)};
}
