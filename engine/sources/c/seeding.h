/* The C library's random numbers and clocks, made to follow the sample's seed as sources/reseeding.h says. Generators
 * are linked with --wrap for those functions, so their calls come here. */
#pragma once

#include "toolkit/sample.h"

/* Seeding costs as much as a small map, so it is only for generators that use the numbers. */
void c_seeding_begin(rf_sample *sample, bool uses_rand);
