/* Counting rows in hexagons or squares, over two scales. plot.h gives their geometry. */
#pragma once

#include "stats/axis.h"

typedef struct bins bins;

/* The axes' scales are prepared, and stay as they are while the bins last. */
bins *bins_new(axis *x, axis *y, bool hexagons);

/* Counts the points here and in the axes, and gives how many lay within both ranges. None is NaN. */
size_t bins_add(bins *bins, const double *xs, const double *ys, const uint32_t *rows, size_t count);

/* Gives `plot` its "cells", and each of its axes a "histogram". */
void bins_describe(const bins *bins, json_t *plot);

void bins_free(bins *bins);
