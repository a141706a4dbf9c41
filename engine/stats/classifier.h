/* Logistic regression with a ridge, for telling good examples from bad by their metrics. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct examples {
    const double *points; /* [example * width + metric] */
    const bool *is_good;
    size_t count, width;
} examples;

double examples_count(const examples *examples, bool is_good);

/* Gives a weight for each metric, in the metric's own units, and then the constant. It is for g_free. The two kinds of
 * example count equally, however many there are of each. */
double *classifier_fit(const examples *examples);
