/* One variable, on its way to being a parameter or not. */
#pragma once

#include "analyses/discovery/prober.h"

/* Past this, neighbouring steps would be the same double. */
static const double MOST_STEPS = 1e15;

typedef enum side { SIDE_LOW = -1, SIDE_HIGH = 1 } side;

typedef struct candidate {
    const char *variable;
    char *name;
    parameter_type type;
    bool is_loose; /* it is written as a whole number, in a language that would take a fraction too */
    double initial;
    double floor, ceiling; /* no value beyond these is tried */
    const char *floor_reason, *ceiling_reason;
    double reach;    /* how far from 0 a bound is put if nothing stops it */
    bool has_limits; /* the user's own */
    json_t *choices; /* of a choice: [{name, value}]. Those that prove unsafe are taken out */
    bool lost_choices;

    const char *left_out; /* why it is not offered, or NULL */
    json_t *context;      /* set once it has shown an effect: the other values with which it did */
    double witness;       /* a value that showed it */
    json_t *moved;        /* the variables that changed along with it */
    json_t *ends[2];      /* low and high: {value, stop, beyond, detail, seeds, picture} */
    bool is_thinly_swept; /* few of the values between its ends could be tried */
    double slowdowns[2];  /* how many times as long as usual a sample takes at each end */
} candidate;

static inline double candidate_choice(const candidate *candidate, size_t position)
{
    return json_get_number(json_array_get(candidate->choices, position), "value", 0);
}

/* What the variable holds at its low end (0) or its high end (1). */
static inline double candidate_end(const candidate *candidate, int end)
{
    double value = json_get_number(candidate->ends[end], "value", 0);
    return candidate->type == PARAMETER_CHOICE ? candidate_choice(candidate, (size_t)value) : value;
}

/* A value a little to one side of the default, within the limits. Higher ranks go further. */
double candidate_nudged(const candidate *candidate, side side, int rank);

/* Looks for a safe value that changes the output from `usual`, which is what `context` alone gives. */
void candidate_find_effect(candidate *candidate, prober *prober, const json_t *context, const outcome *usual);

/* Fills in `ends`, for a candidate that has an effect, or leaves it out as unsafe. */
void candidate_find_bounds(candidate *candidate, prober *prober);
