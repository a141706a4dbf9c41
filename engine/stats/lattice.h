/* Finding the evenly spaced points that a column's values lie on, as counts and the densities of small maps do. Bins
 * that hold unequal numbers of such points would draw even data in stripes. */
#pragma once

#include <stddef.h>

typedef struct lattice {
    double origin, step; /* the step is 0 if the values lie on none */
    size_t values;       /* how many distinct ones it was found from */
} lattice;

/* How far apart values of this size may be through floating-point error alone. Whole numbers are exact. */
double floating_point_error(double value);

/* The coarsest lattice that sorted values lie on, allowing for their having been rounded to a few decimals. */
lattice lattice_find(const double *sorted, size_t count);
