/* One runner of a race: a trust-region search from one setting. It is probed where it stands and round about, a linear
 * model is fitted to the probes, and it moves to where the model puts the target. */
#pragma once

#include "analyses/steering/landscape.h"
#include "analyses/steering/local_fit.h"

enum { PROBES_AN_UNKNOWN = 4 };

/* Where a runner last stood, and what was measured there, in units. */
typedef struct foothold {
    settings at;
    double misses[MAX_AIMS];
    double doubt; /* the variance of their length; infinite if there is no such place */
} foothold;

typedef struct local_search {
    attempt attempt;
    foothold last;
    local_fit *fit;
    double variances[MAX_AIMS];     /* of its readings, in units; infinite before the first round */
    double zooms[MAX_PARAMETERS];   /* how many times closer than usual each sliding parameter is probed */
    double reaches[MAX_PARAMETERS]; /* its longest step along each, in radii */
    double strides[MAX_PARAMETERS]; /* its last step along each, as a share of the longest */
    double memory;                  /* how much its earlier probes count in the next fit */
    bool is_travelling;             /* its last move was long, so another is worth more than more samples */
} local_search;

/* What is the same for every runner in a round. */
typedef struct probing {
    search *search;
    const landscape *landscape;
    double radius; /* as a share of a parameter's range */
    bool moves_whole_numbers;
    size_t probes; /* for each runner */
} probing;

local_search local_search_from(const attempt *start, const landscape *landscape, const goal *goal);

void local_search_add_probes(const local_search *runner, const probing *round, batch *points);

/* `points` and `measured` are the runner's own probes. It gets a new setting and score. */
void local_search_advance(local_search *runner, const probing *round, const double *points, const summary *measured);

void local_search_clear(void *runner);
