/* A method: the means that the two populations evolve by. The scheme around them is the same for both methods. */
#pragma once

#include "colleague/constraints.h"

typedef enum aim { AIM_INNOVATION, AIM_OBJECTIVE, AIMS } aim;

typedef struct method {
    int (*population)(const constraints *constraints);
    int (*generations)(const constraints *constraints);
    bool selects_by_roulette; /* and not by tournament */
    void (*create)(const constraints *constraints, rng *random, cell_set *floor);
    /* Fits a map from elsewhere, such as an earlier turn, to these constraints. */
    void (*adopt)(const constraints *constraints, rng *random, cell_set *floor);
    /* `floor` begins as a copy of one parent. */
    void (*breed)(const constraints *constraints, aim aim, const cell_set *mate, rng *random, cell_set *floor);
    double (*fitness)(const constraints *constraints, aim aim, const cell_set *floor);
} method;

extern const method CLASSIC_METHOD, STRUCTURED_METHOD;
