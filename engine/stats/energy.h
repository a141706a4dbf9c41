/* The energy distance between two clouds, with a permutation test. */
#pragma once

#include "stats/cloud.h"

enum { ENERGY_SHUFFLES = 999, ENERGY_MOST_POINTS = 5000 };

typedef struct energy {
    double distance, p_value;
} energy;

/* On metrics standardised over both. Neither cloud may be empty, or hold more than ENERGY_MOST_POINTS. */
energy energy_between(const cloud *first, const cloud *second, uint32_t seed);
