/* Strips that keep to the compatibilities and counts, drawn by their preferences without the solver.
 *
 * Every strip that could be an answer is proposed with a chance in proportion to its weight. Leaning and learning only
 * waste fewer tries on the rest, so the first proposal that is an answer is always an exact draw. */
#pragma once

#include "sources/rules/ground_program.h"

typedef struct proposer {
    ground_program *program;
    const strip_slot *slot;
    /* [lane][asset]: the weight of all the ways to fill the lanes from this one on, if it holds that asset. */
    double ahead[MOST_LANES][MOST_ASSETS];
    double *leanings; /* extra points for each thing that is counted; NULL until it leans */
    uint8_t *pairs;   /* what the solver has said of neighbouring tiles; NULL until it learns */
} proposer;

/* How many different strips keep to the compatibilities. */
double proposals_count(ground_program *program, const strip_slot *slot);

/* What a strip scores by the preferences. */
double proposal_points(const ground_program *program, const strip_slot *slot, const uint8_t *strip);

void proposer_init(proposer *proposer, ground_program *program, const strip_slot *slot);
void proposer_clear(proposer *proposer);

/* Writes the assets of a proposal into the slot. It gives false for a try that is lost without asking the solver. */
bool proposer_next(const proposer *proposer, rng *random);

/* Leans towards the counts that few strips keep to. The slot must have an answer. */
void proposer_lean(proposer *proposer);

/* Asks the solver about the neighbouring tiles of the refused proposal, and drops those that are in no answer. */
void proposer_learn(proposer *proposer);
