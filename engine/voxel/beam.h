/* Lines of sight as whole-number slopes. Up to MAX_RADIUS these follow the line rule exactly: with n the largest of
 * the three distances, step k is at sign(d) * floor((2k|d| + n) / 2n) on each axis. */
#pragma once

#include <math.h>
#include <shared_limits.h>
#include <stdint.h>
#include <stdlib.h>

enum { SLOPE_BITS = 22, SLOPE_ONE = 1 << SLOPE_BITS };

/* A rectangle of slopes within one pyramid, both ends included. */
typedef struct beam {
    int32_t left, right; /* across the lines of the bit planes */
    int32_t low, high;   /* along them */
} beam;

/* The cell of a layer through which a line of this slope passes. */
static inline int cell_at_slope(int32_t slope, int layer)
{
    return (slope * layer + SLOPE_ONE / 2 - (slope < 0)) >> SLOPE_BITS;
}

/* The slope of the line that ends at a cell, for a cell from 0 up. */
static inline int32_t slope_of_cell(int cell, int layer)
{
    return (cell * SLOPE_ONE + layer - 1) / layer;
}

/* The first cell of a layer whose own slope is at least this. */
static inline int first_cell_from(int32_t slope, int layer)
{
    return slope > 0 ? (((slope - 1) * layer) >> SLOPE_BITS) + 1 : -((-slope * layer) >> SLOPE_BITS);
}

/* Sums over radials: lines from the eye to the perimeter. */
typedef struct radials {
    int64_t count, squares, offset[3];
    double length;
    int longest_square;
} radials;

static inline void radials_add(radials *sums, int first, int second, int third)
{
    int square = first * first + second * second + third * third;
    sums->count++;
    sums->squares += square;
    sums->length += sqrt(square);
    sums->longest_square = square > sums->longest_square ? square : sums->longest_square;
    sums->offset[0] += first;
    sums->offset[1] += second;
    sums->offset[2] += third;
}
