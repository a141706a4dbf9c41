/* The colleague: two populations that evolve side by side and are carried from turn to turn.
 *
 *     innovation  ---- evolves to be unlike the designer's map ------------------------->  next turn
 *                   \ its best 20%
 *     objective   ---+ 70% of itself ---- evolves toward the goal ----> suggestion ----->  next turn
 *                   / 10% copies
 *     designer's map
 *
 * The Innovation, Objective and User Map controls scale those three shares. */
#pragma once

#include "colleague/draft.h"
#include "colleague/preferences.h"

typedef struct colleague colleague;

colleague *colleague_new(const preferences *preferences);

/* Begins a turn on the designer's map as it now is. `area`, if not NULL or empty, is the only part to change. */
void colleague_begin(colleague *colleague, const draft *draft, const cell_set *area);

/* Evolves one generation. Gives false, having done nothing, once the turn is over. */
bool colleague_step(colleague *colleague);

/* The best map so far, as features_report has it, with {changed, generation, generations, fitness}. The fitness is
 * {objective, innovation}: each population's best, generation by generation. */
json_t *colleague_suggestion(const colleague *colleague);

void colleague_free(colleague *colleague);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(colleague, colleague_free)
