/* Metrics that read a grid from the side, with gravity. docs/import.md defines each. */
#pragma once

#include "grid/metrics.h"

double platformer_linearity(survey *survey);
double platformer_leniency(survey *survey);
double platformer_gaps(survey *survey);
double platformer_standable_density(survey *survey);
double platformer_reach(survey *survey);
double platformer_completable(survey *survey);
