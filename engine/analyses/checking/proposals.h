/* Settings that are worth a hunt's while. */
#pragma once

#include "base/random.h"
#include "model/settings.h"

/* The parameters that a hunt moves. */
typedef struct space {
    const description *about;
    size_t moved[MAX_PARAMETERS], count;
} space;

static inline const parameter *space_parameter(const space *space, size_t index)
{
    return &space->about->parameters[space->moved[index]];
}

static inline bool is_number(const parameter *parameter)
{
    return parameter->type == PARAMETER_INT || parameter->type == PARAMETER_REAL;
}

/* The nearest value that the parameter allows, with few enough digits to be read. */
double setting_nearest(const parameter *parameter, double value);

/* Each changes the moved ones among `values`. */
void propose_random(const space *space, rng *random, double *values);

/* Where code goes wrong: the ends of ranges, 0, powers of two, and one parameter equal to another. */
void propose_edges(const space *space, rng *random, double *values);

/* A step from the values as they are. `other` is another good point, whose distance suggests a step's size. */
void propose_nearby(const space *space, rng *random, const double *other, double *values);

/* Moves the numbers this share of the way to `other`'s, or away if it is negative. */
void propose_on_line(const space *space, const double *other, double share, double *values);
