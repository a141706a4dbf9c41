/* Strips that keep to the compatibilities, drawn by their preferences without the solver. */
#pragma once

#include "sources/rules/program.h"

/* [lane][asset]: the weight of all the ways to fill the lanes from this one on, if it holds that asset. */
typedef double chain[MOST_LANES][MOST_ASSETS];

double proposals_count(const program *program, const site *site);
void proposals_prepare(chain ahead, const program *program, const site *site);

/* Writes the assets of one into the site. It gives false as soon as they break a limit that needs no solver. */
bool proposals_next(chain ahead, const program *program, const site *site, rng *random);

/* What a strip scores by the preferences. */
double proposal_points(const program *program, const site *site, const uint8_t *strip);

/* The last resort: fixes the lanes one at a time, in a random order. It finds an answer if there is one, but favours
 * some. */
bool proposals_settle(program *program, const site *site, rng *random);
