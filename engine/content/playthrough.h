/* Whether a level can be finished, where a key opens any one door and is used up. The player may choose which doors to
 * open, so this is a search, and a level with very many keys and doors may exhaust it. */
#pragma once

#include "grid/legend.h"
#include "model/description.h"
#include "toolkit/sample.h"

/* The places of a level, with the steps from place i at next[first[i]] up to next[first[i + 1]]. */
typedef struct level_graph {
    int count;
    const int *first, *next;
    const uint8_t *roles;
    bool is_directed;
} level_graph;

/* Which places some way of playing reaches. */
typedef struct reach {
    const bool *is_reached; /* NULL if the level has no start, or the search gave up */
    double reaches_exit;    /* 1 or 0, or NaN if it gave up */
} reach;

reach level_graph_reach(rf_sample *sample, const level_graph *graph);

/* A shortest walk from a start to an exit. */
typedef struct solution {
    double is_found; /* 1 or 0, or NaN if the search gave up */
    int steps;
    const int *places; /* one more than the steps */
} solution;

solution level_graph_solve(rf_sample *sample, const level_graph *graph);

/* Both of those for one level, each worked out when it is first needed. */
typedef struct playthrough {
    rf_sample *sample;
    level_graph graph;
    bool has_reach, has_solution;
    reach reach;
    solution solution;
} playthrough;

const bool *playthrough_reached(playthrough *level);
const solution *playthrough_solution(playthrough *level);

enum { METRIC_SOLVABLE, METRIC_SOLUTION_LENGTH, METRIC_UNREACHABLE_SHARE, PLAYTHROUGH_METRIC_COUNT };
extern const metric PLAYTHROUGH_METRICS[PLAYTHROUGH_METRIC_COUNT];

/* Only the first `counted` places count toward the unreachable share. */
double playthrough_measure(playthrough *level, int metric, int counted);
