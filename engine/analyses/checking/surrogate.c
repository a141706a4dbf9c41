#include "analyses/checking/surrogate.h"

#include "stats/matrix.h"

#include <string.h>

enum { MOST_TERMS = 96 };
static const double RIDGE = 1e-3;

struct surrogate {
    const space *space;
    size_t count;
    double weights[MOST_TERMS];
    double centres[MOST_TERMS], spreads[MOST_TERMS]; /* of the points, by parameter */
};

static size_t terms_of(const parameter *parameter)
{
    return parameter->type == PARAMETER_CHOICE || parameter->type == PARAMETER_BOOL ? (size_t)parameter->max + 1 : 2;
}

static void expand(const surrogate *model, const double *values, double *terms)
{
    memset(terms, 0, model->count * sizeof *terms);
    *terms++ = 1;
    for (size_t i = 0; i < model->space->count; terms += terms_of(space_parameter(model->space, i++))) {
        double value = values[model->space->moved[i]];
        if (is_number(space_parameter(model->space, i))) {
            terms[0] = (value - model->centres[i]) / model->spreads[i];
            terms[1] = terms[0] * terms[0] / 2;
        } else {
            terms[(size_t)value] = 1;
        }
    }
}

static double weight_of(size_t rank, size_t terms)
{
    return 1 / (1 + pow((double)rank / (double)terms, 2));
}

/* A margin may be a distance, its square or a product, so each of these is tried. */
static double transform(int kind, double margin, const double *margins, size_t count)
{
    double share = (margin - fmin(*margins, 0)) / (margins[count - 1] - fmin(*margins, 0));
    return kind == 0 ? share : kind == 1 ? share * share : log(share + 1e-6);
}

/* Weighted least squares. Gives the share of the variance that is left. */
static double solve(const double *factor, const double *design, const double *targets, size_t count, size_t terms,
                    double *weights)
{
    double total = 0;
    double mean = 0;
    for (size_t row = 0; row < count; row++) {
        total += weight_of(row, terms);
        mean += weight_of(row, terms) * targets[row];
    }
    memset(weights, 0, terms * sizeof *weights);
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < terms; i++)
            weights[i] += weight_of(row, terms) * (targets[row] - mean / total) * design[row * terms + i];
    cholesky_solve(factor, terms, weights);
    double left = 0;
    double whole = 0;
    for (size_t row = 0; row < count; row++) {
        left += weight_of(row, terms) *
                pow(targets[row] - mean / total - dot_product(weights, design + row * terms, terms), 2);
        whole += weight_of(row, terms) * pow(targets[row] - mean / total, 2);
    }
    return left / whole;
}

static void standardise(surrogate *model, const double *const *points, size_t count)
{
    for (size_t i = 0; i < model->space->count; i++) {
        const parameter *own = space_parameter(model->space, i);
        double squares = 0;
        model->centres[i] = points[0][model->space->moved[i]];
        for (size_t row = 0; row < count; row++)
            squares += pow(points[row][model->space->moved[i]] - model->centres[i], 2);
        model->spreads[i] = fmax(sqrt(squares / (double)count), 1e-4 * (own->max - own->min) + 1e-300);
    }
}

surrogate *surrogate_fit(const space *space, const double *const *points, const double *margins, size_t count)
{
    size_t terms = 1;
    for (size_t i = 0; i < space->count; i++)
        terms += terms_of(space_parameter(space, i));
    if (terms > MOST_TERMS || space->count > MOST_TERMS || count < 4)
        return NULL;
    surrogate *model = g_new0(surrogate, 1);
    *model = (surrogate){space, terms};
    standardise(model, points, count);
    g_autofree double *design = g_new(double, count *terms);
    g_autofree double *factor = g_new0(double, terms *terms);
    for (size_t row = 0; row < count; row++) {
        const double *own = design + row * terms;
        expand(model, points[row], design + row * terms);
        for (size_t i = 0; i < terms; i++)
            for (size_t j = 0; j <= i; j++)
                factor[i * terms + j] += weight_of(row, terms) * own[i] * own[j];
    }
    /* With fewer points than terms it leans toward a plane. */
    for (size_t i = 0; i < terms; i++)
        factor[i * terms + i] += RIDGE * (count < terms + terms / 4 ? 300 : 1);
    cholesky_factor(factor, terms);
    g_autofree double *targets = g_new(double, count);
    double least_left = INFINITY;
    for (int kind = 0; kind < 3; kind++) {
        double weights[MOST_TERMS];
        for (size_t row = 0; row < count; row++)
            targets[row] = transform(kind, margins[row], margins, count);
        double left = solve(factor, design, targets, count, terms, weights);
        if (left < least_left)
            memcpy(model->weights, weights, terms * sizeof *weights);
        least_left = fmin(left, least_left);
    }
    return model;
}

double surrogate_predict(const surrogate *model, const double *values)
{
    double terms[MOST_TERMS];
    expand(model, values, terms);
    return dot_product(terms, model->weights, model->count);
}

void surrogate_descend(const surrogate *model, rng *random, double share, double *values)
{
    const double *weights = model->weights + 1;
    double reach = 0.5 * pow(8, rng_unit(random));
    for (size_t i = 0; i < model->space->count; weights += terms_of(space_parameter(model->space, i++))) {
        const parameter *own = space_parameter(model->space, i);
        double *value = &values[model->space->moved[i]];
        if (rng_unit(random) >= share)
            continue;
        if (is_number(own)) {
            double step = weights[1] > 0 ? -weights[0] / weights[1] : -copysign(reach, weights[0]);
            *value = setting_nearest(own, model->centres[i] + model->spreads[i] * CLAMP(step, -reach, reach));
        }
        for (size_t choice = 0; !is_number(own) && choice < terms_of(own); choice++)
            *value = weights[choice] < weights[(size_t)*value] ? (double)choice : *value;
    }
}
