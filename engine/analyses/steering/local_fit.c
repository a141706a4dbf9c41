#include "analyses/steering/local_fit.h"

#include "stats/matrix.h"

#include <math.h>
#include <string.h>

enum { STEP_SWEEPS = 200, DOUBTED_ERRORS = 3 };

/* It keeps the scatter invertible when an input has not moved. */
static const double RIDGE = 1e-7;

/* Of equally good steps, this prefers the shortest. */
static const double RELUCTANCE = 1e-3;

/* A step that changes by less than this share of itself has been found. */
static const double SETTLED = 1e-9;

local_fit *local_fit_new(size_t inputs, size_t outputs)
{
    local_fit *fit = g_new(local_fit, 1);
    *fit = (local_fit){inputs, outputs, g_new0(double, inputs *(inputs + 2 * outputs + 1) + 3 * outputs)};
    fit->covariation = fit->scatter + inputs * inputs;
    fit->slopes = fit->covariation + outputs * inputs;
    fit->vagueness = fit->slopes + outputs * inputs;
    fit->levels = fit->vagueness + inputs;
    fit->noise = fit->levels + outputs;
    fit->explained = fit->noise + outputs;
    return fit;
}

void local_fit_recall(local_fit *fit, const local_fit *other)
{
    memcpy(fit->scatter, other->scatter, (fit->inputs + fit->outputs) * fit->inputs * sizeof(double));
}

static void solve_slopes(local_fit *fit)
{
    size_t inputs = fit->inputs;
    g_autofree double *factor = g_memdup2(fit->scatter, inputs * inputs * sizeof(double));
    for (size_t i = 0; i < inputs; i++)
        factor[i * inputs + i] += RIDGE;
    cholesky_factor(factor, inputs);
    for (size_t i = 0; i < inputs; i++) {
        g_autofree double *inverse_row = g_new0(double, inputs);
        inverse_row[i] = 1;
        cholesky_solve(factor, inputs, inverse_row);
        fit->vagueness[i] = inverse_row[i];
        for (size_t output = 0; output < fit->outputs; output++)
            fit->slopes[output * inputs + i] = dot_product(inverse_row, fit->covariation + output * inputs, inputs);
    }
}

void local_fit_add(local_fit *fit, const double *probes, size_t count, double memory)
{
    size_t inputs = fit->inputs;
    size_t width = inputs + fit->outputs;
    g_autofree double *means = g_new0(double, width);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < width; column++)
            means[column] += probes[i * width + column] / (double)count;

    /* The covariation follows the scatter in memory, so the two are one matrix of `width` lines. */
    for (size_t i = 0; i < width * inputs; i++)
        fit->scatter[i] *= memory;
    for (const double *probe = probes; probe < probes + count * width; probe += width)
        for (size_t line = 0; line < width; line++)
            for (size_t i = 0; i < inputs; i++)
                fit->scatter[line * inputs + i] += (probe[line] - means[line]) * (probe[i] - means[i]);
    solve_slopes(fit);

    for (size_t output = 0; output < fit->outputs; output++) {
        const double *slopes = fit->slopes + output * inputs;
        fit->levels[output] = means[inputs + output] - dot_product(slopes, means, inputs);
        double squares = 0;
        fit->explained[output] = 0;
        for (const double *probe = probes; probe < probes + count * width; probe += width) {
            double predicted = local_fit_predict(fit, output, probe);
            squares += pow(probe[inputs + output] - predicted, 2);
            fit->explained[output] += pow(predicted - means[inputs + output], 2) / (double)count;
        }
        fit->noise[output] = squares / fmax((double)count - (double)inputs - 1, 1);
    }
}

double local_fit_predict(const local_fit *fit, size_t output, const double *offsets)
{
    return fit->levels[output] + dot_product(fit->slopes + output * fit->inputs, offsets, fit->inputs);
}

double local_fit_steepness(const local_fit *fit, size_t input)
{
    double steepest = 0;
    for (size_t output = 0; output < fit->outputs; output++)
        steepest = fmax(steepest, fabs(fit->slopes[output * fit->inputs + input]) -
                                      DOUBTED_ERRORS * sqrt(fit->noise[output] * fit->vagueness[input]));
    return steepest;
}

/* Coordinate descent. A slope that is mostly noise adds to the expected miss, so its input moves less. */
void local_fit_step(const local_fit *fit, const double *lowest, const double *highest, double *misses, double *step)
{
    double noise = 0;
    for (size_t output = 0; output < fit->outputs; output++)
        noise += fit->noise[output];
    double reluctance = RELUCTANCE * dot_product(misses, misses, fit->outputs) + G_MINDOUBLE;
    for (size_t i = 0; i < fit->inputs; i++)
        step[i] = 0;
    bool has_moved = true;
    for (int sweep = 0; has_moved && sweep < STEP_SWEEPS; sweep++) {
        has_moved = false;
        for (size_t i = 0; i < fit->inputs; i++) {
            double stiffness = noise * fit->vagueness[i] + reluctance;
            double pull = stiffness * step[i];
            for (size_t output = 0; output < fit->outputs; output++) {
                double slope = fit->slopes[output * fit->inputs + i];
                pull += slope * misses[output];
                stiffness += slope * slope;
            }
            double next = CLAMP(step[i] - pull / stiffness, lowest[i], highest[i]);
            for (size_t output = 0; output < fit->outputs; output++)
                misses[output] += fit->slopes[output * fit->inputs + i] * (next - step[i]);
            has_moved |= fabs(next - step[i]) > SETTLED * fabs(next);
            step[i] = next;
        }
    }
}

void local_fit_free(local_fit *fit)
{
    g_free(fit->scatter);
    g_free(fit);
}
