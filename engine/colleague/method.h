/* A method: the means that the two populations evolve by. The scheme around them is the same for both methods. */
#pragma once

#include "colleague/brief.h"

typedef enum aim { AIM_INNOVATION, AIM_OBJECTIVE, AIMS } aim;

typedef struct method {
    int (*population)(const brief *brief);
    int (*generations)(const brief *brief);
    bool selects_by_roulette; /* and not by tournament */
    void (*create)(const brief *brief, rng *random, plan *floor);
    /* Fits a map from elsewhere, such as an earlier turn, to this brief. */
    void (*adopt)(const brief *brief, rng *random, plan *floor);
    /* `floor` begins as a copy of one parent. */
    void (*breed)(const brief *brief, aim aim, const plan *mate, rng *random, plan *floor);
    double (*fitness)(const brief *brief, aim aim, const plan *floor);
} method;

extern const method CLASSIC_METHOD, STRUCTURED_METHOD;
