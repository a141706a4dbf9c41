/* Drawing a strip that has too many answers to list. Both expect the site's history to have been assumed. */
#pragma once

#include "sources/rules/program.h"

/* How many strips the compatibilities alone allow. */
double proposals_count(const program *program, const site *site);

/* Draws from those, by weight, until the solver accepts one, which is therefore an exact draw. It gives up if few are.
 */
bool proposals_draw(program *program, const site *site, rng *random);

/* The last resort: fixes the lanes one at a time, in a random order. It finds an answer if there is one, but favours
 * some. */
bool proposals_settle(program *program, const site *site, rng *random);
