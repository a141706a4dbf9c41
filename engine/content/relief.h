/* Heights as a shaded relief map. */
#pragma once

#include "toolkit/sample.h"

double heights_lowest(const rf_heights *land);
double heights_highest(const rf_heights *land);

/* An image. */
json_t *relief_draw(rf_sample *sample, const rf_heights *land);
