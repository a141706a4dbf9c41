/* The structured method's parts, for searches that vary the preferences as they go. */
#pragma once

#include "colleague/mutations.h"

/* Digs until there is as much floor as the preferences ask for, and repairs. */
void structured_grow(const mutator *mutator);

/* Makes a move or two, and repairs. */
void structured_mutate(const mutator *mutator);

/* How good a repaired map is, whatever the goal: it is neat, and as near to the designer's or as far as was asked. */
double fitness_of_manner(const constraints *constraints, const cell_set *floor, const features *features);

/* How well it meets the goal, the size and the complexity. */
double fitness_of_goal(const constraints *constraints, const cell_set *floor, const features *features);
