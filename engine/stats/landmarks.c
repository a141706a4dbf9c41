#include "stats/landmarks.h"

#include "base/error.h"
#include "stats/summary.h"

#include <gsl/gsl_sort.h>

enum { MOST_PAIRS = 10, NEIGHBOURS = 5, MOST_OUTLIERS = 6 };

/* Among normal points, even the loneliest of thousands is seldom this many times as far out as the 90th percentile. */
static const double LEAST_ISOLATION = 4;
static const double USUAL_QUANTILE = 0.9;

cloud *landmarks_cloud(const batch *batch, const json_t *names, const json_t *filters, GError **error)
{
    if (json_array_size(names) > MAX_LANDMARK_METRICS)
        return fail_null(error, ERROR_TOO_LARGE,
                         "At most %d metrics can be looked at together. Choose some with \"metrics\".",
                         MAX_LANDMARK_METRICS);
    return cloud_new(batch, names, filters, LANDMARK_POINTS, error);
}

double *landmarks_ranks(const cloud *cloud)
{
    double *ranks = g_new0(double, (cloud->count * cloud->width + 1));
    g_autofree size_t *order = g_new0(size_t, cloud->count + 1);
    for (size_t i = 0; i < cloud->width; i++) {
        gsl_sort_index(order, cloud->values + i, cloud->width, cloud->count);
        for (size_t first = 0, end = 0; first < cloud->count; first = end) {
            while (end < cloud->count && cloud_point(cloud, order[end])[i] == cloud_point(cloud, order[first])[i])
                end++;
            for (size_t place = first; place < end; place++)
                ranks[i * cloud->count + order[place]] = (double)(first + end) / 2;
        }
    }
    return ranks;
}

static double correlation(const double *xs, const double *ys, size_t count)
{
    summary x = {0};
    summary y = {0};
    double products = 0;
    summary_add_pairs(&x, &y, xs, ys, count, &products);
    return summary_covariance(&x, &y, products) /
           sqrt(summary_covariance(&x, &x, x.squares) * summary_covariance(&y, &y, y.squares));
}

/* NaN for a constant metric. */
static double *spearman_matrix(const cloud *cloud)
{
    g_autofree double *ranks = landmarks_ranks(cloud);
    double *matrix = g_new0(double, (cloud->width * cloud->width));
    for (size_t i = 0; i < cloud->width; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * cloud->width + j] = matrix[j * cloud->width + i] =
                correlation(ranks + i * cloud->count, ranks + j * cloud->count, cloud->count);
    return matrix;
}

static double how_well_represented(const double *matrix, size_t width, size_t x, size_t y)
{
    double sum = 0;
    int others = 0;
    for (size_t other = 0; other < width; other++)
        if (other != x && other != y && !isnan(matrix[other * width + other])) {
            sum += fmax(fabs(matrix[other * width + x]), fabs(matrix[other * width + y]));
            others++;
        }
    return others > 0 ? sum / others : 1;
}

static void insert_by(json_t *list, json_t *item, const char *key, size_t most)
{
    size_t place = 0;
    while (place < json_array_size(list) &&
           json_get_number(json_array_get(list, place), key, 0) >= json_get_number(item, key, 0))
        place++;
    json_array_insert_new(list, place, item);
    json_array_remove(list, most);
}

json_t *landmarks_rank_pairs(const cloud *cloud, const json_t *names)
{
    json_t *pairs = json_array();
    if (cloud->count < 2)
        return pairs;
    g_autofree double *matrix = spearman_matrix(cloud);
    for (size_t x = 0; x < cloud->width; x++)
        for (size_t y = x + 1; y < cloud->width; y++) {
            double correlation = matrix[x * cloud->width + y];
            double represents = how_well_represented(matrix, cloud->width, x, y);
            if (!isnan(correlation))
                insert_by(pairs,
                          json_pack("{s:O, s:O, s:f, s:f, s:f}", "x", json_array_get(names, x), "y",
                                    json_array_get(names, y), "score", (1 - fabs(correlation) + represents) / 2,
                                    "correlation", correlation, "represents", represents),
                          "score", MOST_PAIRS);
        }
    return pairs;
}

json_t *landmarks_outliers(const cloud *cloud)
{
    json_t *outliers = json_array();
    if (cloud->count <= 2 * (size_t)NEIGHBOURS)
        return outliers;
    g_autofree double *points = points_standardised(cloud->values, cloud->count, cloud->width);
    g_autofree double *distances = g_new0(double, cloud->count);
    g_autofree double *reaches = g_new0(double, cloud->count);
    for (size_t point = 0; point < cloud->count; point++) {
        for (size_t other = 0; other < cloud->count; other++)
            distances[other] =
                points_squared_distance(points + point * cloud->width, points + other * cloud->width, cloud->width);
        double nearest[NEIGHBOURS + 1];
        gsl_sort_smallest(nearest, NEIGHBOURS + 1, distances, 1, cloud->count);
        reaches[point] = sqrt(nearest[NEIGHBOURS]);
    }
    g_autofree size_t *order = g_new0(size_t, cloud->count);
    gsl_sort_index(order, reaches, 1, cloud->count);
    /* Where most rows are identical, the usual distance is 0, and a floor stands in for it. */
    double usual = fmax(reaches[order[(size_t)(USUAL_QUANTILE * (double)(cloud->count - 1))]], 1 / (double)NEIGHBOURS);
    for (size_t i = 1; i <= MOST_OUTLIERS && reaches[order[cloud->count - i]] >= LEAST_ISOLATION * usual; i++)
        json_array_append_new(outliers, json_pack("{s:I, s:o}", "row", (json_int_t)cloud->rows[order[cloud->count - i]],
                                                  "isolation", json_measure(reaches[order[cloud->count - i]] / usual)));
    return outliers;
}

static int position_of(const json_t *names, const char *name)
{
    for (size_t i = 0; name && i < json_array_size(names); i++)
        if (g_str_equal(json_string_value(json_array_get(names, i)), name))
            return (int)i;
    return -1;
}

json_t *landmarks_find(const cloud *cloud, const json_t *names, const char *x, const char *y)
{
    json_t *pairs = landmarks_rank_pairs(cloud, names);
    x = x ? x : json_get_text(json_array_get(pairs, 0), "x", NULL);
    y = y ? y : json_get_text(json_array_get(pairs, 0), "y", NULL);
    int across = position_of(names, x);
    int up = position_of(names, y);
    json_t *holes = across >= 0 && up >= 0 ? landmarks_holes(cloud, (size_t)across, (size_t)up) : json_array();
    return json_pack("{s:I, s:I, s:I, s:o, s:s?, s:s?, s:o, s:o, s:o}", "rows", (json_int_t)cloud->count, "matching",
                     (json_int_t)cloud->whole, "undefined", (json_int_t)cloud->undefined, "pairs", pairs, "x", x, "y",
                     y, "clusters", landmarks_clusters(cloud), "outliers", landmarks_outliers(cloud), "holes", holes);
}
