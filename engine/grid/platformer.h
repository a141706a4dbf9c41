/* Metrics that read a grid from the side, with gravity. docs/import.md defines each. */
#pragma once

#include "grid/metrics.h"

double platformer_linearity(metric_cache *cache);
double platformer_leniency(metric_cache *cache);
double platformer_gaps(metric_cache *cache);
double platformer_standable_density(metric_cache *cache);
double platformer_reach(metric_cache *cache);
double platformer_completable(metric_cache *cache);
