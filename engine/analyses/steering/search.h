/* What the methods of tuning share: a budget, a first look at random settings, and the trail that people watch. */
#pragma once

#include "analyses/steering/outliers.h"
#include "base/random.h"

typedef struct search {
    experiment *experiment;
    goal goal;
    size_t budget;       /* the experiment may spend up to this */
    bool surveys_evenly; /* by Sobol's sequence, and not by chance */
    rng random;
    json_t *trail;
    GArray *outliers;
} search;

/* A setting, and what is known of it. */
typedef struct attempt {
    settings at;
    double readings[MAX_AIMS];
    double score;               /* the lower the better */
    size_t samples, defined;    /* of its last try: how many there were, and how many had values */
    double variances[MAX_AIMS]; /* among those */
} attempt;

static inline size_t search_samples_left(const search *search)
{
    return search->budget - MIN(search->budget, search->experiment->spent);
}

/* The fewest samples of a setting that say anything of it. */
static inline size_t search_fewest_repeats(const search *search)
{
    return search->goal.has_spread ? 4 : 2;
}

/* Measures each attempt, and sorts them best first. */
bool search_try(search *search, GArray *attempts, size_t repeats, GError **error);

/* The present setting and random ones, tried, best first. It also calibrates the goal. */
GArray *search_survey(search *search, size_t count, size_t repeats, GError **error);

/* Adds a step to the trail. The attempts lie `stride` bytes apart, and the first is the best. */
void search_report(search *search, const attempt *attempts, size_t count, size_t stride);

/* By its readings, and by how many of its samples had none. */
double attempt_score(const attempt *attempt, const goal *goal);

/* For sorting attempts, or structs that begin with one. */
int attempt_compare(const void *one, const void *other);

/* The methods. Each spends the budget, and gives its best setting. */
bool search_by_racing(search *search, settings *best, GError **error);
bool search_by_pooling(search *search, settings *best, GError **error);
bool search_by_climbing(search *search, settings *best, GError **error);
