/* A scale: where each value lies along an axis, counted in bins.
 *
 * Where values lie on a lattice, even data draws evenly only if the bins hold equal numbers of its points. A scale that
 * is free to choose its range is aligned so. One that is not, or is logarithmic, has its rows spread instead: each
 * stands for the half step on either side of its value, and is shared among the bins that this overlaps.
 *
 *     aligned   | .  .  . | .  .  . | .  .  . |        spread   | .  .  .|  .  . |.  .  . |
 */
#pragma once

#include "stats/lattice.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct interval {
    double low, high;
} interval;

typedef struct scale {
    interval range;
    int bins;
    bool is_log;
    double linear_below; /* above 0 for a symmetric log scale, which is nearly linear within this of zero */
    lattice lattice;     /* its step is 0 where it is too fine to matter */
    double spread_up_to; /* rows are spread if their values are no larger than this */
    double start, factor;
} scale;

/* Round numbers around the values: 1, 2 or 5 times a power of ten for a wide log scale. Sets the range. */
void scale_round(scale *scale, interval values);

/* How many of the lattice's points the range holds, or 0 if they are too many to matter or the scale is logarithmic. */
double scale_count_points(const scale *scale);

/* Widens the range a little, and lessens the bins to about `bins`, so that each holds the same number of points, and
 * that a multiple of `multiple`. */
void scale_align(scale *scale, double bins, int multiple);

/* Makes it ready to place values, once its range, bins and lattice are set. */
void scale_prepare(scale *scale, int multiple);

/* Whether the two put rows in the same bins. */
bool scale_is_like(const scale *first, const scale *second);

/* Places are in fixed point, and this is one bin. */
enum { SCALE_BIN_BITS = 22, SCALE_BIN = 1 << SCALE_BIN_BITS };

/* Writes each value's place, from 0 up to but not including the end of the last bin. One outside the range is put at
 * an end. None is NaN. */
void scale_place(const scale *scale, const double *values, size_t count, uint32_t *places);

/* The places, in bins, that the lattice's points from `values.low` to `values.high` stand for. They may reach past the
 * ends. */
interval scale_cover(const scale *scale, interval values);
