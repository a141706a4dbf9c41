/* Quantiles by linear interpolation between ranks: NumPy's default, and type 7 of Hyndman and Fan. */
#pragma once

#include <stddef.h>

/* Writes a quantile for each of `shares`, which run from 0 to 1. There is at least one value, and none is NaN or lies
 * outside `low` and `high`. */
void quantiles_find(const double *values, size_t count, double low, double high, const double *shares, size_t wanted,
                    double *quantiles);
