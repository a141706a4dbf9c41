/* What a survey of random settings shows of the whole space: its noise, its overall slopes, and where to start. */
#pragma once

#include "analyses/steering/local_fit.h"
#include "analyses/steering/search.h"

typedef struct landscape {
    /* Real parameters and whole numbers with many values slide. Only the race decides between values of the others. */
    size_t sliding[MAX_PARAMETERS]; /* positions in the description */
    size_t sliding_count;
    const description *about;

    double noise[MAX_AIMS];       /* the variance of one probe near the target, in units */
    double safer[MAX_PARAMETERS]; /* for each sliding parameter, 1 or -1 if that way fewer samples lack a value */
    local_fit *trend;             /* a fit to the whole survey if noise hides all else, or NULL */
    bool is_noisy;                /* noise, and not the settings, made most of the survey's variance */
} landscape;

/* Only the sliding parameters are known before the survey. */
landscape landscape_of(const experiment *experiment);

static inline const parameter *sliding_parameter(const landscape *landscape, size_t index)
{
    return &landscape->about->parameters[landscape->sliding[index]];
}

/* For each sliding parameter, the way from one setting to another as a share of its range. */
void landscape_offsets(const landscape *landscape, const double *from, const double *to, double *offsets);

/* Learns from a survey, which is sorted best first, and gives up to `most` distinct settings to start from. */
GArray *landscape_survey(landscape *landscape, const search *search, GArray *surveyed, size_t most);

void landscape_clear(landscape *landscape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(landscape, landscape_clear)
