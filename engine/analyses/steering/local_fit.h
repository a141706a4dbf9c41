/* A linear model of some noisy outputs near one point, and the step that it says will bring them to zero. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct local_fit {
    size_t inputs, outputs;
    double *scatter;     /* inputs × inputs: sums of products about each round's own means */
    double *covariation; /* outputs × inputs, likewise */
    double *slopes;      /* outputs × inputs */
    double *vagueness;   /* for each input, its slopes' variance for each unit of noise */
    double *levels;      /* each output at the centre, by the last round alone */
    double *noise;       /* each output's variance about the model, in one probe */
    double *explained;   /* and the variance that the model accounts for, in the last round */
} local_fit;

local_fit *local_fit_new(size_t inputs, size_t outputs);

/* Starts a new fit with what another of its size knows of the slopes. */
void local_fit_recall(local_fit *fit, const local_fit *other);

/* Takes in a round of probes. Each is its offsets from the centre, and then its outputs. Earlier rounds, which were
 * elsewhere, still count for the slopes, by the factor `memory`. */
void local_fit_add(local_fit *fit, const double *probes, size_t count, double memory);

double local_fit_predict(const local_fit *fit, size_t output, const double *offsets);

/* The step, within `lowest` and `highest` for each input, that is expected to leave the least sum of squares. `misses`
 * has the outputs here, and gets those predicted there. */
void local_fit_step(const local_fit *fit, const double *lowest, const double *highest, double *misses, double *step);

/* The size of an input's steepest slope, less what noise could account for. */
double local_fit_steepness(const local_fit *fit, size_t input);

void local_fit_free(local_fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(local_fit, local_fit_free)
