/* What can be said of a floor: the facts that fitness is made of, and that the designer is shown. */
#pragma once

#include "colleague/draft.h"

typedef struct features {
    int floor;
    int narrow;     /* floor cells with at most two floor neighbours */
    int room_cells; /* floor cells in a fully open 3×3 block */
    int rooms;      /* groups of such blocks' centres */
    int dead_ends;
    int loops;     /* islands of wall that can be walked around, but for lone pillars */
    int blemishes; /* what a person would not draw: jogs, floors that touch at a corner, and strips two cells wide */
    int path;      /* steps from start to exit, or -1 */
} features;

/* `regions` is how many the floor has. */
features features_measure(const cell_set *floor, const draft *ends, int regions);

/* How often each 3×3 neighbourhood surrounds a floor cell. */
enum { PATTERNS = 512 };
typedef struct pattern_shares {
    float of[PATTERNS];
} pattern_shares;

void patterns_count(const cell_set *floor, pattern_shares *shares);

/* From 0 for no pattern in common to 1 for the same mix. */
double patterns_likeness(const pattern_shares *a, const pattern_shares *b);

/* {rows, playable, path: [[x, y]], unreachable: marks, metrics}, with the stock grid metrics among the metrics. */
json_t *features_report(const cell_set *floor, const draft *ends);
