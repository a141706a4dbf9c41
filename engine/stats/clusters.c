/* k-means, with the k that has the best silhouette. */
#include "stats/landmarks.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { MOST_CLUSTERS = 6, ROUNDS = 20, RESTARTS = 3, SILHOUETTE_POINTS = 400 };

/* Kaufman and Rousseeuw's mark for a reasonable structure is 0.5, but one bell curve cut in two scores 0.56. */
static const double LEAST_SILHOUETTE = 0.6;

typedef struct clustering {
    const double *points;
    size_t count, width, clusters;
    double centres[MOST_CLUSTERS * MAX_LANDMARK_METRICS];
    double sizes[MOST_CLUSTERS];
    uint8_t labels[LANDMARK_POINTS];
    double distances[LANDMARK_POINTS]; /* squared, to the point's own centre */
} clustering;

static const double *point_at(const clustering *clustering, size_t point)
{
    return clustering->points + point * clustering->width;
}

/* Gives the sum of the squared distances. */
static double assign(clustering *clustering)
{
    double total = 0;
    memset(clustering->sizes, 0, sizeof clustering->sizes);
    for (size_t point = 0; point < clustering->count; point++) {
        clustering->distances[point] = INFINITY;
        for (size_t i = 0; i < clustering->clusters; i++) {
            double distance = points_squared_distance(point_at(clustering, point),
                                                      clustering->centres + i * clustering->width, clustering->width);
            if (distance < clustering->distances[point]) {
                clustering->distances[point] = distance;
                clustering->labels[point] = (uint8_t)i;
            }
        }
        clustering->sizes[clustering->labels[point]]++;
        total += clustering->distances[point];
    }
    return total;
}

/* k-means++: each new centre is a point drawn by its squared distance from the centres so far. */
static void seed_centres(clustering *clustering, size_t clusters, rng *random)
{
    size_t chosen = rng_below(random, clustering->count);
    for (clustering->clusters = 0; clustering->clusters < clusters;) {
        memcpy(clustering->centres + clustering->clusters++ * clustering->width, point_at(clustering, chosen),
               clustering->width * sizeof(double));
        double left = rng_unit(random) * assign(clustering);
        for (chosen = 0; chosen + 1 < clustering->count && left >= clustering->distances[chosen]; chosen++)
            left -= clustering->distances[chosen];
    }
}

static void settle(clustering *clustering)
{
    for (int round = 0; round < ROUNDS; round++) {
        memset(clustering->centres, 0, sizeof clustering->centres);
        for (size_t point = 0; point < clustering->count; point++)
            for (size_t i = 0; i < clustering->width; i++)
                clustering->centres[clustering->labels[point] * clustering->width + i] +=
                    point_at(clustering, point)[i] / clustering->sizes[clustering->labels[point]];
        assign(clustering);
    }
}

static double silhouette(const clustering *clustering)
{
    size_t stride = clustering->count / SILHOUETTE_POINTS + 1;
    double total = 0;
    double taken = 0;
    for (size_t point = 0; point < clustering->count; point += stride) {
        double sums[MOST_CLUSTERS] = {0};
        double counts[MOST_CLUSTERS] = {0};
        for (size_t other = 0; other < clustering->count; other += stride) {
            sums[clustering->labels[other]] += sqrt(
                points_squared_distance(point_at(clustering, point), point_at(clustering, other), clustering->width));
            counts[clustering->labels[other]] += other != point;
        }
        double own = sums[clustering->labels[point]] / counts[clustering->labels[point]];
        double nearest = INFINITY;
        for (size_t i = 0; i < clustering->clusters; i++)
            if (i != clustering->labels[point])
                nearest = fmin(nearest, sums[i] / counts[i]);
        double score = (nearest - own) / fmax(nearest, own);
        total += isfinite(score) ? score : 0;
        taken++;
    }
    return total / taken;
}

/* It goes by ranks, since a long tail draws a cluster's centre away from its usual members. */
static size_t typical_member(const clustering *clustering, const double *ranks, size_t cluster)
{
    size_t count = clustering->count;
    g_autofree double *distances = g_new0(double, count);
    for (size_t i = 0; i < clustering->width; i++) {
        double middle = 0;
        for (size_t point = 0; point < count; point++)
            middle += clustering->labels[point] == cluster ? ranks[i * count + point] / clustering->sizes[cluster] : 0;
        for (size_t point = 0; point < count; point++)
            distances[point] +=
                clustering->labels[point] == cluster ? pow(ranks[i * count + point] - middle, 2) : INFINITY;
    }
    return gsl_stats_min_index(distances, 1, count);
}

static json_t *describe(const clustering *clustering, const cloud *cloud)
{
    size_t order[MOST_CLUSTERS];
    gsl_sort_largest_index(order, clustering->clusters, clustering->sizes, 1, clustering->clusters);
    g_autofree double *ranks = landmarks_ranks(cloud);
    json_t *clusters = json_array();
    for (size_t i = 0; i < clustering->clusters && clustering->sizes[order[i]] > 0; i++)
        json_array_append_new(clusters, json_pack("{s:I, s:f}", "row",
                                                  (json_int_t)cloud->rows[typical_member(clustering, ranks, order[i])],
                                                  "share", clustering->sizes[order[i]] / (double)clustering->count));
    return clusters;
}

json_t *landmarks_clusters(const cloud *cloud)
{
    if (cloud->count == 0)
        return json_array();
    g_autofree double *points = points_standardised(cloud->values, cloud->count, cloud->width);
    clustering best = {points, cloud->count, cloud->width, 1};
    assign(&best);
    double best_score = LEAST_SILHOUETTE;
    rng random = rng_new(0, 0);
    for (size_t clusters = 2; clusters <= MIN(MOST_CLUSTERS, cloud->count / 2); clusters++)
        for (int restart = 0; restart < RESTARTS; restart++) {
            clustering tried = best;
            seed_centres(&tried, clusters, &random);
            settle(&tried);
            double score = silhouette(&tried);
            if (score > best_score) {
                best = tried;
                best_score = score;
            }
        }
    return describe(&best, cloud);
}
