/* A score from 0 to 1 for how like some good examples a point is, and how unlike some bad ones.
 *
 *     score           .-.
 *                   /     \            A classifier's score would go on rising to the right, and so be highest for
 *           ______/         \______    what nobody has seen. This one peaks at the good examples, and falls every way.
 *            bad     good
 *
 *     score = logistic(height - |weights · offsets| - sum of (offset / width)²), where offsets = point - centre */
#pragma once

#include "stats/classifier.h"

#include <glib.h>

typedef struct likeness {
    size_t metrics;
    double height;
    double *centre, *weights, *widths;
} likeness;

/* It needs an example of each kind. */
likeness *likeness_fit(const examples *examples);

/* The share that both `whole`, the fit to all, and a fit to the others get right, as the mean over the two kinds. Each
 * needs two examples. */
double likeness_accuracy(const likeness *whole, const examples *all);

void likeness_free(likeness *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(likeness, likeness_free)
