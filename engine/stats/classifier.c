#include "stats/classifier.h"

#include "stats/cloud.h"
#include "stats/matrix.h"

#include <math.h>
#include <string.h>

enum { NEWTON_STEPS = 12 };

/* On standardised metrics. It keeps the weights finite when a handful of examples can be split perfectly. */
static const double RIDGE = 0.5, RIDGE_OF_CONSTANT = 1e-6;

double examples_count(const examples *examples, bool is_good)
{
    double count = 0;
    for (size_t i = 0; i < examples->count; i++)
        count += examples->is_good[i] == is_good;
    return count;
}

static double score(const double *weights, const double *point, size_t width)
{
    double sum = weights[width];
    for (size_t i = 0; i < width; i++)
        sum += weights[i] * point[i];
    return sum;
}

static void newton_step(const examples *examples, const double *points, double *weights)
{
    size_t width = examples->width;
    size_t size = width + 1;
    double counts[] = {examples_count(examples, false), examples_count(examples, true)};
    g_autofree double *curvature = g_new0(double, (size * size));
    g_autofree double *slope = g_new0(double, size);
    g_autofree double *inputs = g_new0(double, size);
    for (size_t i = 0; i < size; i++) {
        curvature[i * size + i] = i < width ? RIDGE : RIDGE_OF_CONSTANT;
        slope[i] = curvature[i * size + i] * weights[i];
    }
    inputs[width] = 1;
    for (size_t example = 0; example < examples->count; example++) {
        memcpy(inputs, points + example * width, width * sizeof *inputs);
        double say = (double)examples->count / 2 / counts[examples->is_good[example]];
        double chance = 1 / (1 + exp(-score(weights, inputs, width)));
        for (size_t i = 0; i < size; i++) {
            slope[i] += say * (chance - examples->is_good[example]) * inputs[i];
            for (size_t j = 0; j < size; j++)
                curvature[i * size + j] += say * chance * (1 - chance) * inputs[i] * inputs[j];
        }
    }
    cholesky_factor(curvature, size);
    cholesky_solve(curvature, size, slope);
    for (size_t i = 0; i < size; i++)
        weights[i] -= slope[i];
}

double *classifier_fit(const examples *examples)
{
    size_t width = examples->width;
    g_autofree double *means = g_new0(double, width);
    g_autofree double *scales = g_new0(double, width);
    points_measure(examples->points, examples->count, width, means, scales);
    g_autofree double *points = points_standardised(examples->points, examples->count, width);
    double *weights = g_new0(double, width + 1);
    for (int step = 0; step < NEWTON_STEPS; step++)
        newton_step(examples, points, weights);
    for (size_t i = 0; i < width; i++) {
        weights[i] *= scales[i];
        weights[width] -= weights[i] * means[i];
    }
    return weights;
}
